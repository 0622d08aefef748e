/** The stored runs as History lists them, with those that are going on now. */

import { BY_EDIT, deleteRun, openRun, type RunSummary, runMatcher, runs } from "../../wearer";
import { stopped } from "../run/actions";
import { underWay } from "../run/run";
import { lockedNow } from "../run/run-lock";
import { changed } from "../ui/changes";
import { threadsOf } from "./threads";

export interface Listing {
  threads: RunSummary[][];
  /** The ids of the runs that hold their lock, in any tab. */
  locked: Set<string>;
}

export const liveHere = (id: string) => [...underWay].find((run) => run.id === id && run.attempt);

/** A rewound run shares its lock with the one that it came from, so only the newest is taken to hold it. */
async function lockedAmong(all: RunSummary[]) {
  const newest = new Map([...all].reverse().map((run) => [run.start.hash, run]));
  const unended = [...newest.values()].filter(({ status }) => status !== "done");
  const isLocked = await lockedNow();
  return new Set(unended.filter(({ start }) => isLocked(start)).map(({ id }) => id));
}

export async function listHistory(): Promise<Listing> {
  const all = await runs();
  return { threads: threadsOf(all), locked: await lockedAmong(all) };
}

/** A thread is listed whole if any of its runs matches. */
export function matchingThreads({ threads }: Listing, words: string) {
  const matches = runMatcher(words);
  return threads.filter((thread) => thread.some(matches));
}

const opened = new Set<string>();
const withEditedStep = new Set<string>();
let reading: Promise<unknown> = Promise.resolve();

/**
 * Opening a run stores what its record lacks, and shows whether a rewind edited a step. One is read at a time, as each
 * may be large.
 */
export function complete({ id, updated, warnings, start }: RunSummary) {
  const key = `${id} ${updated}`;
  if ((warnings && !start.origin) || opened.has(key)) return;
  opened.add(key);
  async function read() {
    if (!(await openRun(id))?.proof.steps.some(({ by }) => by === BY_EDIT)) return;
    withEditedStep.add(id);
    changed();
  }
  reading = reading.then(read).catch(() => {});
}

export const restsOnEdit = ({ id, start }: RunSummary) =>
  withEditedStep.has(id) || start.given?.some(({ edited }) => edited);

/** A run that went on would store itself again. */
export async function stopAndDelete(ids: string[]) {
  for (const run of [...underWay].filter(({ id }) => id && ids.includes(id))) {
    await stopped(run);
    underWay.delete(run);
  }
  await deleteRun(ids);
  changed();
}
