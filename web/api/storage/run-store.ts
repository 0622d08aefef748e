/** The one way in which a run's record changes. */

import type { PrivateNotes, Step } from "../types";
import { announce } from "./changes";
import { type Database, RUN_STORES, type RunOutput, type RunRecord, stepsOf } from "./database";

const GIST = 2000;

/** What a list of runs shows of an output. */
const glimpseOf = ({ stdout, files = [] }: RunOutput) => ({
  gist: stdout.slice(0, GIST),
  ...(files.length > 0 && { fileNames: files.map(({ name }) => name) }),
});

export interface RunUpdate {
  summary: Omit<RunRecord, "gist">;
  /** The run's last steps, or all of them. */
  steps: Step[];
  private?: PrivateNotes[];
  /** Once it has ended or paused, and while a question waits. */
  output?: RunOutput;
}

/**
 * Brings a record up to `summary`. It only ever adds, so an update can come late or twice. False if the steps do not
 * join the record's, as when two tabs go on from one run.
 */
export async function saveRun(opened: Database, update: RunUpdate): Promise<boolean> {
  const { summary, steps, output } = update;
  const beside = new Map(update.private?.map((notes) => [notes.n, { private: notes }]));
  const change = opened.transaction(RUN_STORES, "readwrite");
  const [runs, stored, outputs] = [
    change.objectStore("runs"),
    change.objectStore("steps"),
    change.objectStore("outputs"),
  ];
  const { id } = summary;
  async function merge() {
    const record = await runs.get(id);
    const held = record?.steps ?? 0;
    if (held > summary.steps)
      return !summary.steps || (await stored.get([id, summary.steps]))?.hash === summary.head;
    const added = steps.filter(({ n }) => n > held);
    const joint = added.length ? steps.find(({ n }) => n === held)?.hash : summary.head;
    if (held + added.length < summary.steps || (record && joint && joint !== record.head)) return false;
    const earlier = output && (await outputs.get(id));
    if (record && !added.length && (!output || earlier?.end)) return true;
    // A resumed run prints everything again, and may be stopped before it is as far as it was.
    const printed = earlier && !output?.end && size(earlier) > size(output) ? earlier : output;
    await Promise.all([
      ...added.map((step) => stored.put({ ...step, ...beside.get(step.n) }, [id, step.n])),
      runs.put({ ...record, ...summary, gist: record?.gist ?? "", ...(printed && glimpseOf(printed)) }),
      printed && outputs.put(printed, id),
    ]);
    return true;
  }
  return (await Promise.all([merge(), change.done]))[0];
}

/** Adds what Python has read from a record, unless the run has gone on since. */
export async function saveReading(
  opened: Database,
  read: Pick<RunRecord, "id" | "head" | "spans" | "warnings">,
) {
  const { store, done } = opened.transaction("runs", "readwrite");
  const record = await store.get(read.id);
  await Promise.all([record?.head === read.head && store.put({ ...record, ...read }), done]);
  announce("run", read.id);
}

const size = (output?: RunOutput) => (output ? output.stdout.length + output.stderr.length : 0);

export async function eraseRuns(opened: Database, ids: string[]) {
  const change = opened.transaction([...RUN_STORES, "run-shells" as const], "readwrite");
  const runs = change.objectStore("runs");
  const shells = new Set<string | undefined>();
  for (const id of ids) {
    shells.add((await runs.get(id))?.start.card.content_hash);
    await Promise.all([
      runs.delete(id),
      change.objectStore("steps").delete(stepsOf(id)),
      change.objectStore("outputs").delete(id),
    ]);
  }
  for (const shell of shells)
    if (shell && !(await runs.index("shell").count(shell)))
      await change.objectStore("run-shells").delete(shell);
  await change.done;
  for (const id of ids) announce("run", id);
}
