/** Moves into the history the steps that a worker logged and its page never stored. See worker/step-log.ts. */

import { stepLogs } from "../../../worker/step-log-folder";
import { randomId } from "../crypto";
import type { StepEvent } from "../shapes";
import type { Step } from "../types";
import type { Database } from "./database";
import { saveRun } from "./run-store";

const WORKER_ENDS_WITHIN_MS = 3000;

/** After the head of the run that it goes on from. Version 1 named a log after its record's id. */
export const nameLog = (head: string) => `${head}.${randomId()}`;

/** Fails while a worker has the file open, so the log of a run in progress stays. */
async function remove(name: string) {
  await (await stepLogs()).removeEntry(name);
}

/** A log that outlasts the second try goes when the history is next read. */
export function discardLog(name: string) {
  return remove(name).catch(() => {
    setTimeout(() => remove(name).catch(() => {}), WORKER_ENDS_WITHIN_MS);
  });
}

function eventsIn(log: string): StepEvent[] {
  return log.split("\n").flatMap((line) => {
    try {
      return JSON.parse(line);
    } catch {
      return []; // the first and last lines may be cut
    }
  });
}

/** The record that the log goes on from. A deleted run has none, and stays deleted. */
async function recordFor(opened: Database, name: string, logged: Step[]) {
  for (const head of [...logged.map(({ hash }) => hash).reverse(), name.split(".")[0]]) {
    const record = await opened.getFromIndex("runs", "head", head);
    if (record) return record;
  }
  return opened.get("runs", name);
}

async function extend(opened: Database, name: string, events: StepEvent[]) {
  const steps = events.map(({ step }) => step);
  const [record, last] = [await recordFor(opened, name, steps), steps.at(-1)];
  if (!record || !last) return;
  const reached = { steps: last.n, head: last.hash, fingerprint: last.hash, warnings: undefined };
  const outcome = { status: "unfinished" as const, error: null, held: undefined, question: undefined };
  const summary = { ...record, ...reached, ...outcome };
  await saveRun(opened, { summary, steps, private: events.flatMap((event) => event.private ?? []) });
}

async function recover(opened: Database, handle: FileSystemFileHandle) {
  const log = await handle.getFile();
  // A worker makes its file a moment before it opens it.
  if (!log.size && Date.now() - log.lastModified < WORKER_ENDS_WITHIN_MS) return;
  await extend(opened, handle.name, eventsIn(await log.text()));
  await remove(handle.name);
}

export async function storeLogged(opened: Database) {
  try {
    const recovering = [];
    for await (const log of (await stepLogs()).values())
      if (log.kind === "file") recovering.push(recover(opened, log as FileSystemFileHandle).catch(() => {}));
    await Promise.all(recovering);
  } catch {
    // There is no such storage, so nothing was logged.
  }
}
