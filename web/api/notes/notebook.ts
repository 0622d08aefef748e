/** Stores notes, and gives Python the records that it needs to make, flag, offer and bundle them. */

import { WearerError } from "../errors";
import { attach } from "../inspect";
import { named, perform } from "../perform";
import { prepared } from "../runs/prepare";
import { proofFile } from "../runs/proof-file";
import { verify } from "../runs/verify";
import type { NotesInput } from "../shapes";
import { announce } from "../storage/changes";
import { database } from "../storage/database";
import { readRun, runs } from "../storage/history";
import type { Bundle, KeepNoteOptions, Note, NoteName, Proof, ReviewOptions, WearOptions } from "../types";
import { givenTo, hasEnded, runsBehind } from "./known-runs";

const stored = async () => (await database()).getAll("notes");
const endedRuns = async () => (await runs()).filter(hasEnded);

/** The wearer's own date. */
function today() {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function among(notes: Note[], name: NoteName) {
  const id = typeof name === "string" ? name : name?.id;
  if (typeof id !== "string") throw new TypeError("A note is named by its id.");
  const note = notes.find((each) => each.id === id);
  if (!note)
    throw new WearerError("no_note", "That note was deleted, or is in another browser. Pick another.");
  return note;
}

export async function review(asked: Pick<NotesInput, "task" | "resting_on">, { files }: ReviewOptions = {}) {
  const notes = await stored();
  if (!notes.length) return [];
  await prepared(); // or a second worker would start
  return perform("notes", { notes, runs: await runsBehind(notes, files), today: today(), ...asked }, {});
}

export async function keep(run: string, { passage, step, until, replaces, signal }: KeepNoteOptions) {
  if (typeof run !== "string") throw new TypeError("keepNote() takes the id of a stored run.");
  const [record, kept] = [(await readRun(run))?.run, await stored()];
  if (!record) throw new WearerError("no_run", "That run was deleted, so no note can cite it.");
  const older = replaces ? among(kept, replaces) : null;
  await prepared();
  const verdict = await verify(record.proof, { budget: record.terms.budget, signal });
  // The runs behind it are held against its citations, and not replayed again.
  const proof = proofFile(await bundled(record.proof));
  const request = { passage, step, until, replaces: older, kept, verdict };
  const note = await perform(
    "keep_note",
    { ...named({}), proof_size: proof.size, ...request },
    { proof, signal },
  );
  await (await database()).put("notes", note);
  announce("note", note.id);
  return among(await review({}), note);
}

export async function erase(name: NoteName) {
  const { id } = among(await stored(), name);
  await (await database()).delete("notes", id);
  announce("note", id);
}

/** With their flags as of now. A whole note that is not stored here goes as it is. */
async function current(names: NoteName[], options: ReviewOptions) {
  if (!Array.isArray(names)) throw new TypeError("`notes` must be a list of notes, or of their ids.");
  const hasAny = (await stored().catch(() => [])).length; // a run does not need storage
  const notes = hasAny ? await review({}, options) : [];
  return names.map((name) =>
    typeof name === "string" ? among(notes, name) : (notes.find(({ id }) => id === name?.id) ?? name),
  );
}

export async function textOf(names: NoteName[], options: ReviewOptions) {
  return perform("whole_task", { task: "", notes: await current(names, options) }, {});
}

/** The run's own files may be the ones that have changed. */
export async function goingWith({ notes = [], grants, reading, signal }: WearOptions) {
  const files = grants?.query?.length ? (await attach(grants.query, { reading, signal })).files : [];
  return current(notes, { files });
}

/** A run that is stored twice is gone only with its last copy. */
export async function restingOn(ids: Set<string>) {
  const ended = await endedRuns();
  const staying = new Set(ended.filter(({ id }) => !ids.has(id)).map(({ fingerprint }) => fingerprint));
  const gone = ended.map(({ fingerprint }) => fingerprint).filter((each) => !staying.has(each));
  return gone.length ? review({ resting_on: gone }) : [];
}

export async function bundled({ evidence: held = [], ...proof }: Bundle): Promise<Bundle> {
  const { given } = proof.start;
  if (!given) return proof;
  const ended = await endedRuns();
  const evidence: Proof[] = [];
  for (const wanted of await perform("evidence", { given, given_to: givenTo([...ended, ...held]) }, {})) {
    const isWanted = ({ fingerprint }: { fingerprint: string }) => fingerprint === wanted;
    const earlier = held.find(isWanted) ?? (await readRun(ended.find(isWanted)?.id ?? ""))?.run.proof;
    if (earlier) evidence.push(earlier);
  }
  return evidence.length ? { ...proof, evidence } : proof;
}
