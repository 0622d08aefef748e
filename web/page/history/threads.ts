/** Groups the history into conversations: a run, and the runs that follow it up. */

import type { RunSummary } from "../../wearer";

/** What a run follows up: a record's id where its caller gave one, and the fingerprint that it cites. */
function followed({ follows, start }: RunSummary) {
  const cited = start.given?.find(({ kind }) => kind === "follow");
  return [follows, cited?.fingerprint].filter((name) => name !== undefined);
}

export const isFollowUp = (run: RunSummary) => followed(run).length > 0;

/** Where the run that it followed is deleted, its task still quotes those before that one. */
function quotedBy(run: RunSummary, all: RunSummary[]) {
  const { carried } = run.parts;
  function isQuoted({ start, gist }: RunSummary) {
    const task = start.args.join("\n").trim();
    const at = carried.indexOf(task);
    return at >= 0 && carried.includes(gist.trim(), at + task.length);
  }
  return all.find(
    (other) =>
      other !== run &&
      other.status === "done" &&
      other.updated <= run.updated &&
      other.start.card.id === run.start.card.id &&
      isQuoted(other),
  );
}

/** `all` is newest first, and so are the threads. Within one, the first question comes first. */
export function threadsOf(all: RunSummary[]): RunSummary[][] {
  const byName = new Map(all.flatMap((run) => [run.id, run.fingerprint].map((name) => [name, run] as const)));
  const threads = new Map<string, { run: RunSummary; depth: number }[]>();
  for (const run of all) {
    const line = new Set<RunSummary>();
    let key = run.id;
    let at: RunSummary | undefined = run;
    while (at && !line.has(at)) {
      line.add(at);
      const names: string[] = followed(at);
      key = names.at(-1) ?? at.id;
      at = names.length
        ? (names.map((name) => byName.get(name)).find(Boolean) ?? quotedBy(at, all))
        : undefined;
    }
    threads.set(key, [{ run, depth: line.size }, ...(threads.get(key) ?? [])]);
  }
  return [...threads.values()].map((turns) => turns.sort((a, b) => a.depth - b.depth).map(({ run }) => run));
}
