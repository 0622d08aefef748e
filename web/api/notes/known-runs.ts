/** What this browser knows today of the runs that notes cite. */

import { perform } from "../perform";
import { readProof } from "../runs/verify";
import type { KnownRun } from "../shapes";
import { readRun, runs } from "../storage/history";
import { lastSeen } from "../storage/sightings";
import type { DataFile, Note, RunSummary } from "../types";

/** By a record's id and the time of its last write. */
const soundness = new Map<string, string[] | undefined>();

export const hasEnded = ({ fingerprint, head }: RunSummary) => fingerprint !== head;

export const givenTo = (all: Pick<RunSummary, "fingerprint" | "start">[]) =>
  Object.fromEntries(all.map(({ fingerprint, start }) => [fingerprint, start.given ?? []]));

/** It was replayed when its note was kept, so it verifies still if its chain is whole. Only then has it warnings. */
async function warningsIfSound({ id, updated, terms }: RunSummary) {
  const key = `${id} ${updated}`;
  if (!soundness.has(key)) {
    const kept = await readRun(id);
    const claim = kept && (await readProof(kept.run.proof));
    soundness.set(key, claim?.proof ? [...(terms.warnings ?? []), ...claim.warnings] : undefined);
  }
  return soundness.get(key);
}

async function known(run: RunSummary, files: Map<string, DataFile[]>): Promise<KnownRun> {
  const { fingerprint } = run;
  const { given = [], datasets } = run.start;
  const warnings = await warningsIfSound(run);
  if (!warnings) return { fingerprint, given: [], datasets: [], refuted: true };
  const files_now = datasets.flatMap(({ name }) => files.get(name) ?? []);
  return { fingerprint, given, datasets, warnings, files_now };
}

export async function runsBehind(notes: Note[], atHand: DataFile[] = []) {
  const stored = await runs();
  const [ended, files] = [stored.filter(hasEnded), lastSeen(stored, atHand)];
  const cited = notes.map(({ fingerprint }) => fingerprint);
  const behind = new Set(await perform("runs_behind", { cited, given_to: givenTo(ended) }, {}));
  const found: KnownRun[] = [];
  // One at a time, as each may need the worker.
  for (const run of ended) if (behind.delete(run.fingerprint)) found.push(await known(run, files));
  return found;
}
