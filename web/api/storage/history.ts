/** The runs that this browser has kept. These reject where storage is blocked. */

import type { PrivateNotes, Proof, RunSummary, Step } from "../types";
import { database, RUN_STORES, type RunRecord, stepsOf } from "./database";
import { storeLeftovers } from "./leftovers";
import { eraseRuns } from "./run-store";
import { partsAt } from "./spans";
import { storeLogged } from "./step-logs";

async function upToDate() {
  const opened = await database();
  await storeLeftovers(opened);
  await storeLogged(opened);
  return opened;
}

/** The page can take a keystroke between two parts. */
const READ_AT_ONCE = 100;
const searched = new WeakMap<RunSummary, string>();

/** Whether all of `words` occur in a run's hermit, task, status or the start of its output. */
export function runMatcher(words: string) {
  const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
  return (run: RunSummary) => wanted.every((word) => textOf(run).includes(word));
}

function textOf(run: RunSummary) {
  const { start, status, gist } = run;
  const text = searched.get(run) ?? [start.card.id, ...start.args, status, gist].join(" ").toLowerCase();
  searched.set(run, text);
  return text;
}

const summaryOf = ({ spans, ...record }: RunRecord): RunSummary => ({
  ...record,
  parts: partsAt(record.start, spans),
  warnings: spans && record.warnings,
});

/** Those that match `words`, newest first. */
export async function runs(words = ""): Promise<RunSummary[]> {
  const { store } = (await upToDate()).transaction("runs");
  const all: RunRecord[] = [];
  let part: RunRecord[];
  do {
    const last = all.at(-1);
    part = await store.getAll(last && IDBKeyRange.lowerBound(last.id, true), READ_AT_ONCE);
    all.push(...part);
  } while (part.length === READ_AT_ONCE);
  return all
    .map(summaryOf)
    .filter(runMatcher(words))
    .sort((a, b) => b.updated - a.updated);
}

const split = (stored: (Step & { private?: PrivateNotes })[]) => ({
  steps: stored.map(({ private: _, ...step }) => step),
  private: stored.flatMap((step) => step.private ?? []),
});

/** `run` lacks what may need Python: its parts and its warnings. */
export async function readRun(id: string) {
  const reading = (await upToDate()).transaction(RUN_STORES);
  const [summary, stored, output] = await Promise.all([
    reading.objectStore("runs").get(id),
    reading.objectStore("steps").getAll(stepsOf(id)),
    reading.objectStore("outputs").get(id),
  ]);
  if (!summary) return undefined;
  const { format, fingerprint, start, status, exit_code, error, held, question, terms, follows, listed } =
    summary;
  const { stdout = "", stderr = "", end = null, files: saved = [], data = null } = output ?? {};
  const { steps, ...beside } = split(stored);
  const proof = { format, fingerprint, start, steps, end };
  const outcome = { status, exit_code, error, ...(held && { held }), ...(question && { question }) };
  const handed = { stdout, stderr, saved, data };
  return { record: summary, run: { ...outcome, ...handed, proof, ...beside, terms, follows, listed } };
}

/** What this browser keeps beside a proof, and a run that goes on from it needs. */
export async function storedWith({ start, steps }: Proof) {
  const opened = await database();
  const summary = await opened.getFromIndex("runs", "head", (steps.at(-1) ?? start).hash);
  if (!summary) return undefined;
  const { private: notes } = split(await opened.getAll("steps", stepsOf(summary.id)));
  return { private: summary.terms.private ?? false, warnings: summary.terms.warnings ?? [], notes };
}

export const deleteRun = async (ids: string | string[]) => eraseRuns(await upToDate(), [ids].flat());
