import "./browser.js";
import "./notes.test.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { addressOf, placeOf } from "../../web/page/app/address";
import { Draft } from "../../web/page/form/draft";
import { Settings } from "../../web/page/form/settings";
import { budgetToDouble } from "../../web/page/run/actions";
import { Run } from "../../web/page/run/run";
import { linkFor } from "../../web/page/share/links";

let cards = 0;
const sheet = (fields) => ({
  card: { id: `card-${cards++}`, content_hash: "0".repeat(64) },
  provenance: true,
  capabilities: ["infer", "http_get"],
  hosts: [
    { host: "https://a.test", suggested: true },
    { host: "http://10.0.0.1", suggested: false },
  ],
  secrets: [{ host: "https://a.test", place: "header", field: "x-key", prefix: "" }],
  budget: { defaults: { infer_calls: 100 } },
  ...fields,
});
const draftOf = (sheet) => Object.assign(new Draft("next"), { sheet, settings: new Settings(sheet) });
const at = (address) => placeOf(new URL(address, location));

test("every place comes back from its address", () => {
  for (const place of [
    { view: "history" },
    { view: "notes" },
    { view: "roster" },
    { view: "run", id: "abc" },
    { view: "result", packed: "a-b_c" },
    { view: "find", link: {}, plays: false },
    { view: "find", link: { card: "a&b #c", task: "ü+\n" }, plays: true },
    { view: "find", link: { card: "a", task: "#run=x ".repeat(999) }, plays: true },
  ])
    assert.deepEqual(at(addressOf(place)), place);
});

test("a long link keeps everything from the server", () => {
  assert.match(addressOf({ view: "find", link: { card: "a", task: "x".repeat(2000) } }), /^#/);
});

test("released addresses mean what they did, and a link can say nothing else", () => {
  assert.deepEqual(at("?card=hello#run=abc"), { view: "run", id: "abc" });
  assert.deepEqual(at("?card=hello&task=Hi&endpoint=https://x.test&notes=abc#wear").link, {
    card: "hello",
    task: "Hi",
  });
});

test("only public hosts start out granted", () => {
  const settings = new Settings(sheet());
  assert.deepEqual([settings.options.grants.http_get, settings.usesReadersOwn], [["https://a.test"], false]);
  settings.tick("http://10.0.0.1", true);
  assert.equal(settings.usesReadersOwn, true);
});

test("a typed host keeps its mode while it is edited, even through being erased", () => {
  const settings = new Settings(sheet());
  settings.typeHosts("b.tset");
  settings.setMode("b.tset", "ask");
  for (const typed of ["b.t", "", "b", "b.test", "b.test, c.test"]) settings.typeHosts(typed);
  assert.deepEqual(settings.options.approvals, { "b.test": "ask" });
});

test("two views of a hermit share one record, and no other hermit does", () => {
  const same = sheet();
  const [one, two, other] = [same, same, sheet()].map((each) => new Settings(each));
  one.setMode("https://a.test", "deny");
  assert.deepEqual([two.options.approvals, other.options.approvals], [{ "https://a.test": "deny" }, {}]);
});

test("another shell with the same id inherits nothing that lets it do more, and changes nothing", () => {
  const first = sheet({ budget: { defaults: { infer_calls: 100, seconds: 60 } } });
  const own = new Settings(first);
  own.tick("http://10.0.0.1", true);
  own.tick("https://a.test", false);
  own.typeHosts("b.test");
  own.setMode("http_get", "allow");
  own.setMode("infer", "ask");
  own.setBudget({ infer_calls: 900, seconds: 5 });
  const other = new Settings({ ...first, card: { ...first.card, content_hash: "1".repeat(64) } });
  const { grants, approvals, budget } = other.options;
  assert.deepEqual(
    [grants.http_get, approvals, budget],
    [[], { infer: "ask" }, { infer_calls: 100, seconds: 5 }],
  );
  other.setMode("infer", "allow");
  assert.equal(own.options.approvals.infer, "ask");
});

test("the modes that an earlier release kept still hold, through other edits too", () => {
  const old = sheet();
  localStorage.setItem("hermit-wearer:modes", JSON.stringify([[old.card.id, { "https://a.test": "deny" }]]));
  new Settings(old).setBudget({ infer_calls: 3 });
  assert.deepEqual(new Settings(old).options.approvals, { "https://a.test": "deny" });
});

test("a stored run's terms hold beside it, until the wearer says otherwise", () => {
  const earlier = { hosts: ["https://b.test"], approvals: { http_get: "ask" }, budget: { infer_calls: 7 } };
  const settings = new Settings(sheet(), earlier);
  const { grants, approvals, budget } = settings.options;
  assert.deepEqual({ hosts: grants.http_get, approvals, budget }, earlier);
  settings.typeHosts("");
  assert.deepEqual(settings.hosts, []);
});

test("a spent budget is doubled only until the wearer raises it", () => {
  const run = new Run("own", draftOf(sheet()));
  Object.assign(run, { ending: { error: { code: "budget_infer_calls" } }, budget: { infer_calls: 100 } });
  assert.equal(budgetToDouble(run), "infer_calls");
  run.draft.settings.setBudget({ infer_calls: 101 });
  assert.equal(budgetToDouble(run), undefined);
});

test("a link names a card by the shortest thing that finds it", () => {
  const named = (source) => linkFor(draftOf(sheet({ source, card: { id: "a b" } })));
  assert.equal(named("https://x.test/api/functions?id=a").index, "https://x.test");
  assert.equal(named("https://x.test/card.json").card, "https://x.test/card.json");
  assert.equal(named("https://x.test/all.json").card, "https://x.test/all.json#id=a%20b");
  assert.equal(named("https://wearer.test/?card=pasted").card, '{"id":"a b"}');
});
