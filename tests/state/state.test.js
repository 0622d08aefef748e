import "./browser.js";
import "./notes.test.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { addressOf, placeOf } from "../../web/page/app/address";
import { Choices } from "../../web/page/form/choices";
import { Draft } from "../../web/page/form/draft";
import { budgetToDouble } from "../../web/page/run/actions";
import { followUpTask, splitTask } from "../../web/page/run/follow-up";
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
const draftOf = (sheet) => Object.assign(new Draft("next"), { sheet, choices: new Choices(sheet) });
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
  const choices = new Choices(sheet());
  assert.deepEqual([choices.terms.grants.http_get, choices.usesReadersOwn], [["https://a.test"], false]);
  choices.hosts.add("http://10.0.0.1");
  assert.equal(choices.usesReadersOwn, true);
});

test("a typed host keeps its mode while it is edited, even through being erased", () => {
  const choices = new Choices(sheet());
  choices.typeHosts("b.tset");
  choices.setMode("b.tset", "ask");
  for (const typed of ["b.t", "", "b", "b.test", "b.test, c.test"]) choices.typeHosts(typed);
  assert.deepEqual(choices.terms.approvals, { "b.test": "ask" });
});

test("modes outlast the form, for that hermit alone", () => {
  const same = sheet();
  new Choices(same).setMode("https://a.test", "deny");
  assert.deepEqual(
    [same, sheet()].map((each) => new Choices(each).modeOf("https://a.test")),
    ["deny", "allow"],
  );
});

test("a copy of a draft shares nothing that can be edited", () => {
  const draft = draftOf(sheet());
  const copy = draft.copy();
  const before = structuredClone(copy.choices.terms);
  draft.choices.budget.infer_calls = 1;
  draft.choices.hosts.clear();
  draft.choices.secrets[0].value = "secret";
  draft.choices.setMode("infer", "deny");
  assert.deepEqual(copy.choices.terms, before);
});

test("a run's task is its proof's, whatever its form holds", () => {
  const run = new Run("proof", draftOf(sheet())).show({ start: { args: ["asked"] }, steps: [], end: null });
  assert.deepEqual([run.task, run.status, run.isLive], ["asked", "claimed", false]);
});

test("a spent budget is doubled only until the wearer raises it", () => {
  const run = new Run("own", draftOf(sheet()));
  Object.assign(run, { ending: { error: { code: "budget_infer_calls" } }, budget: { infer_calls: 100 } });
  assert.equal(budgetToDouble(run), "infer_calls");
  run.draft.choices.budget.infer_calls = 101;
  assert.equal(budgetToDouble(run), undefined);
});

test("follow-ups carry the whole conversation, each part once", () => {
  const third = followUpTask(followUpTask("Q1", "A1", "Q2"), "A2", "Q3");
  assert.deepEqual(third.match(/[QA]\d/g), ["Q1", "A1", "Q2", "A2", "Q3"]);
  assert.deepEqual([third.match(/Earlier question/g).length, splitTask(third).newest], [1, "Q3"]);
  assert.deepEqual(splitTask("Q1"), { carried: "", newest: "Q1" });
});

test("a link names a card by the shortest thing that finds it", () => {
  const named = (source) => linkFor(draftOf(sheet({ source, card: { id: "a b" } })));
  assert.equal(named("https://x.test/api/functions?id=a").index, "https://x.test");
  assert.equal(named("https://x.test/card.json").card, "https://x.test/card.json");
  assert.equal(named("https://x.test/all.json").card, "https://x.test/all.json#id=a%20b");
  assert.equal(named("https://wearer.test/?card=pasted").card, '{"id":"a b"}');
});
