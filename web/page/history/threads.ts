/** Groups the history into conversations: a run, and the runs that follow it up. */

import type { RunSummary } from "../../wearer";
import { followUpTask, splitTask } from "../run/follow-up";

const taskOf = ({ start }: RunSummary) => start.args.join("\n");

/** Where the run that it followed is deleted, its task still quotes those before that one. */
function quotedBy(run: RunSummary, all: RunSummary[]) {
  const task = taskOf(run);
  return all.find(
    (other) =>
      other !== run &&
      other.status === "done" &&
      other.updated <= run.updated &&
      other.start.card.id === run.start.card.id &&
      task.startsWith(splitTask(followUpTask(taskOf(other), other.gist, "")).carried),
  );
}

/** `all` is newest first, and so are the threads. Within one, the first question comes first. */
export function threadsOf(all: RunSummary[]): RunSummary[][] {
  const byId = new Map(all.map((run) => [run.id, run]));
  const threads = new Map<string, { run: RunSummary; depth: number }[]>();
  for (const run of all) {
    const line = new Set<RunSummary>();
    let key = run.id;
    let at: RunSummary | undefined = run;
    while (at && !line.has(at)) {
      line.add(at);
      key = at.follows ?? at.id;
      at = at.follows ? (byId.get(at.follows) ?? quotedBy(at, all)) : undefined;
    }
    threads.set(key, [{ run, depth: line.size }, ...(threads.get(key) ?? [])]);
  }
  return [...threads.values()].map((turns) => turns.sort((a, b) => a.depth - b.depth).map(({ run }) => run));
}
