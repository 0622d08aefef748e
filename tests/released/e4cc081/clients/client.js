// A page's own module, written from the release's user docs, for what it added to the one before.

import * as wearer from "./wearer.js";

/** An object may have more keys than were expected. A constructor stands for any value of its type. */
function fits(actual, expected) {
  if (typeof expected === "function") return actual != null && Object(actual) instanceof expected;
  if (typeof expected !== "object" || !expected) return actual === expected;
  if (actual == null || (Array.isArray(expected) && actual.length !== expected.length)) return false;
  return Object.entries(expected).every(([key, value]) => fits(actual[key], value));
}

function check(what, actual, expected = true) {
  if (!fits(actual, expected)) throw new Error(`${what}: got ${JSON.stringify(actual)}`);
}

const rejection = (promise) =>
  promise.then(
    () => "no rejection",
    (error) => error,
  );
const SUM = "SELECT sum(price) FROM prices";
const prices = () => new File(["item;price\nrope;1.250\nsail;10.325\n"], "prices.csv");
const reading = { decimal_mark: "," };

async function running({ relay, host }) {
  const events = [];
  const result = await relay(["one", `${host}/header`, SUM], {
    grants: { http_get: [host], query: [prices()] },
    reading,
    secrets: [{ host, header: "X-Key", value: "hush-hush" }],
    onEvent: (event) => events.push(event),
  });
  check(result.stdout, /^echo one\nhigh water\n.*11575/s.test(result.stdout));
  const { proof } = result;
  check(
    "step events",
    events.filter(({ type }) => type === "step"),
    proof.steps.map((step) => ({ step, fingerprint: String })),
  );
  const sound = { ok: true, headline: "Verified", edited: [], by_hand: [] };
  check("verify", await wearer.verify(proof), sound);
  check("readProof", await wearer.readProof(wearer.proofFile(proof)), { proof: { end: proof.end } });
  check("no proof", await wearer.readProof("{}"), { proof: null, verdict: { ok: false } });
  check("runMatcher", (await wearer.runs()).filter(wearer.runMatcher("listed one")), [{ status: "done" }]);

  const brain = async () => ({ text: "mine", tokens_in: 3, tokens_out: 1, warning: "A word of care." });
  const counted = await relay(["x"], { brain });
  check("a function's object", counted, { status: "done", stdout: "mine\n" });
  check("its warning", JSON.stringify(counted.proof.steps).includes("A word of care."));

  const options = { grants: { query: [prices()] }, reading: [reading] };
  const paused = await relay(["fail", SUM], options);
  const resumed = await wearer.wear({ resume: paused.proof, brain, ...options });
  check("resume with data", [paused.status, resumed.stdout.includes("11575")], ["paused", true]);
}

async function readingFiles({ relay }) {
  const file = new File(["Greet me."], "note.txt");
  const read = { text: "Greet me.", format: String, pages: null, characters: 9, warnings: [] };
  check("readDocument", await wearer.readDocument(file, { seconds: 90 }), read);
  check("a document as the task", await relay(undefined, { task: file }), { stdout: "echo Greet me.\n" });
  const error = await rejection(wearer.attach([prices()], { reading: { encoding: "none such" } }));
  check("problemOf", [error, wearer.problemOf(error)], [wearer.WearerError, { code: error.code }]);
  const stray = new File([`pay\n${"100\n".repeat(30)}about 200\n`], "stray.csv");
  check("warnings", (await wearer.attach([stray])).warnings.join().includes("about 200"));
}

async function noting({ relay }) {
  const first = await relay(["the tide is at six"]);
  const [{ id }] = await wearer.runs("tide");
  const old = await wearer.keepNote(id, { passage: "at six", until: "2999-01-01" });
  const note = await wearer.keepNote(id, { step: 1, replaces: old.id });
  check("listNotes", await wearer.listNotes(), [{ flags: [] }, { flags: [{ kind: "replaced" }] }]);
  check("searchNotes", await wearer.searchNotes("When is the tide?"), [{ id: note.id }]);
  check("a flagged note", await relay(["x"], { notes: [old] }), { status: "refused" });
  const { proof } = await relay(["When?"], { notes: [note.id], follow: first.proof, follows: id });
  check("the task", proof.start.args[0].endsWith(`question:\nWhen?\n\n${await wearer.notesText([note])}`));
  check("withEvidence", await wearer.verify(await wearer.withEvidence(proof)), {
    ok: true,
    checked_runs: { length: 1 },
  });
  await wearer.deleteNote(old);
  check("countNotes", await wearer.countNotes(), 1);
  check("notesRestingOn", await wearer.notesRestingOn(id), [{ id: note.id }]);
}

async function mounting({ index, brain }) {
  await wearer.warmUp(brain);
  await wearer.mount({ card: "listed", index });
  check("mounts", await wearer.mounts(), [{ id: "listed" }]);
  check("roster", await wearer.roster({ refresh: true }), [{ lastCheck: { result: "unchanged" } }]);
  const [tool] = await wearer.tools({ brain, grants: { query: [prices()] }, reading });
  check("a tool with data", (await tool.call({ task: SUM })).stdout.includes("11575"));
  await wearer.unmount("listed");
}

async function paying({ relay, seller }) {
  const asked = [];
  const terms = {
    grants: { http_get: [seller] },
    pay: { dollars: "0.015", account: "ours" },
    approvePayment: async (question) => asked.push(question) && question.wallets[0],
  };
  check("pay", await relay([`${seller}/page/a`], terms), { stdout: "The page a.\n" });
  check("the limit", (await relay([`${seller}/page/b`], terms)).stdout.startsWith("ERROR: HTTP 402"));
  check("approvePayment", asked, [{ amount: String, payee: String, url: String, test: true, left: String }]);
}

async function authoring({ brain }) {
  const content = "import sys, hermit\nprint(hermit.infer(sys.argv[1]))\n";
  const { card, cardFile, shell, folder } = await wearer.pack([{ path: "agent.py", content }], {
    folder: true,
  });
  check("pack", Boolean(cardFile && folder));
  check("what was packed", await wearer.wear({ card, shell, task: "x", brain }), { stdout: "echo x\n" });
  check("a problem", await wearer.pack([{ path: "agent.py", content: "(" }]), {
    problem: { code: String, message: String, file: "agent.py", line: 1 },
  });
  const source = { runtime: "recognised", files: { 0: { path: "agent.py" } }, dependencies: [] };
  check("source", await wearer.source({ card: "paper-audit" }), source);
  check("project", await wearer.project({ card: "paper-audit" }), { 0: { path: String, content: String } });
}

export default async function main({ index, model, host, seller }) {
  const brain = { kind: "openai", url: model, model: "mock", key: "model-key" };
  const relay = (args, more) => wearer.wear({ card: "listed", index, args, brain, ...more });
  for (const part of [running, readingFiles, noting, mounting, paying, authoring])
    await part({ index, host, seller, brain, relay });
  wearer.restAfter(60);
  return "all checked";
}
