/** A page cannot look at a disk, so a name stands for the files last seen under it, and how they were read. */

import { setting } from "../settings";
import type { DataFile, RunSummary } from "../types";
import { announce } from "./changes";
import { runs } from "./history";

const attached = setting<{ files: DataFile[]; at: number }[]>("attached", []);

const namesIn = (files: DataFile[]) => new Set(files.map(({ name }) => name));

/** Only names that a stored run has read are kept, as no note rests on any other. */
export async function recordAttached(files: DataFile[]) {
  const read = namesIn((await runs().catch(() => [])).flatMap(({ start }) => start.datasets));
  const seen = files.filter(({ name }) => read.has(name));
  if (!seen.length) return;
  const names = namesIn(seen);
  const others = attached.get().filter(({ files: [{ name }] }) => read.has(name) && !names.has(name));
  const named = (name: string) => ({ files: seen.filter((file) => file.name === name), at: Date.now() });
  attached.set([...others, ...[...names].map(named)]);
  for (const name of names) announce("file", name);
}

/** By name. */
export function lastSeen(stored: RunSummary[], atHand: DataFile[]) {
  const read = stored.map(({ start }) => ({ files: start.datasets, at: start.started_ms }));
  const sightings = [...read, ...attached.get()].sort((a, b) => a.at - b.at);
  const byName = new Map<string, DataFile[]>();
  for (const { files } of [...sightings, { files: atHand }])
    for (const name of namesIn(files))
      byName.set(
        name,
        files.filter((file) => file.name === name),
      );
  return byName;
}
