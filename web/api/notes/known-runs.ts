/** What this browser knows today of the runs that notes cite. */

import { lastAttached } from "../files";
import { readProof } from "../runs/verify";
import type { KnownRun } from "../shapes";
import { readRun, runs } from "../storage/history";
import type { DataFile, Note, RunSummary } from "../types";

/** By a record's id and the time of its last write. */
const soundness = new Map<string, string[] | undefined>();

export const endedRuns = async () => (await runs()).filter(({ fingerprint, head }) => fingerprint !== head);

export function known({ fingerprint, start }: Pick<RunSummary, "fingerprint" | "start">): KnownRun {
  return { fingerprint, given: start.given ?? [], datasets: start.datasets };
}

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

/** A page cannot look at a disk, so a name stands for the file that was last seen under it. */
function filesNow(stored: RunSummary[], atHand: DataFile[]) {
  const sightings = [
    ...stored.map(({ start }) => ({ files: start.datasets, at: start.started_ms })),
    ...lastAttached.values(),
  ].sort((a, b) => a.at - b.at);
  const byName = new Map<string, DataFile[]>();
  for (const { files } of [...sightings, { files: atHand }])
    for (const { name } of files)
      byName.set(
        name,
        files.filter((file) => file.name === name),
      );
  return byName;
}

export async function runsBehind(notes: Note[], atHand: DataFile[] = []) {
  const stored = await endedRuns();
  const byFingerprint = new Map(stored.map((run) => [run.fingerprint, run]));
  const files = filesNow(stored, atHand);
  const cited = new Set(notes.map(({ fingerprint }) => fingerprint));
  const found: KnownRun[] = [];
  // It grows on the way.
  for (const fingerprint of cited) {
    const run = byFingerprint.get(fingerprint);
    if (!run) continue;
    const warnings = await warningsIfSound(run);
    if (warnings) {
      found.push({
        ...known(run),
        warnings,
        files_now: run.start.datasets.flatMap(({ name }) => files.get(name) ?? []),
      });
      for (const each of run.start.given ?? []) cited.add(each.fingerprint);
    } else found.push({ fingerprint, given: [], datasets: [], refuted: true });
  }
  return found;
}
