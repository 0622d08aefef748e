/** Has Python perform one operation, and meets each need that it raises on the way. */

import { unlessAborted, WearerError } from "./errors";
import type { Caller } from "./needs/caller";
import { meet, type PageNeed } from "./needs/meet";
import { foreseenShell } from "./needs/shell";
import { companion } from "./net/companion";
import { Walls } from "./net/wall";
import type { HermitInput, Operations, Surroundings } from "./shapes";
import { indexesFor } from "./site";
import type { Naming } from "./types";
import { lease, release } from "./worker/pool";
import type { Meet, Reply } from "./worker/python-worker";
import { watchDownloads } from "./worker/runtime-progress";

/** The part of an operation's input that says which hermit is meant. */
export function named({
  card,
  source,
  index,
  shell,
  anywhere,
  hash,
  base = document.baseURI,
}: Naming): HermitInput {
  if (index !== undefined && typeof index !== "string") throw new TypeError("`index` must be a URL.");
  const shellName = shell ? (shell instanceof File ? shell.name : "shell") : undefined;
  return { card, source, shell: shellName, anywhere, hash, base, indexes: indexesFor(index) };
}

export async function perform<K extends keyof Operations>(
  operation: K,
  given: Operations[K]["input"],
  caller: Caller,
): Promise<Operations[K]["result"]> {
  const signal = caller.signal ?? new AbortController().signal;
  const [worker, walls] = [lease(caller.brain), new Walls()];
  worker.onEvent = caller.onEvent;
  const stopWatching = watchDownloads((loaded, total) =>
    caller.onEvent?.({ type: "loading", what: "runtime", loaded, total }),
  );
  const meetNeed = ((need: PageNeed) => meet(need, caller, walls)) as Meet;
  type Result = Operations[K]["result"];
  let reply: Reply<Result>;
  try {
    const around: Surroundings = { relay: (await unlessAborted(companion(), signal))?.relay ?? [] };
    const called = worker.call<Result>(operation, { ...given, ...around }, meetNeed, foreseenShell(caller));
    reply = await unlessAborted(called, signal);
  } catch (error) {
    worker.kill();
    throw error;
  } finally {
    stopWatching();
    walls.remove();
    release(worker);
  }
  if ("value" in reply) return reply.value;
  const { code, message, status, step } = reply.error;
  throw code === "wrong_call" ? new TypeError(message) : new WearerError(code, message, status, step);
}
