/** Verifying one of the results and reviews that a site lists for a hermit. */

import { problemOf } from "./errors";
import { perform } from "./perform";
import { cutShort, verify } from "./runs/verify";
import type { EntryToReplay } from "./shapes";
import type { Entry, Sheet, Verdict, Watching } from "./types";

/** Where a run does not verify, `runs` is that one. */
export interface EntryVerdict extends Partial<Pick<EntryToReplay, "runs" | "card">> {
  verdict: Verdict;
}

/** Fetches an entry's file, holds the site's summary against it, and replays each of its runs. */
export async function verifyEntry(
  { card, source }: Pick<Sheet, "card" | "source">,
  { listed }: Entry,
  { onReplay, ...options }: Watching & { onReplay?: (n: number, of: number) => void } = {},
): Promise<EntryVerdict> {
  const found = await perform("entry_to_replay", { card, source, listed }, options).catch(problemOf);
  if ("code" in found) return { verdict: cutShort({ ...found, step: null }) };
  for (const [n, run] of found.runs.entries()) {
    onReplay?.(n + 1, found.runs.length);
    const verdict = await verify(run.proof, { ...options, card: found.card });
    const reason = `${run.title}: ${verdict.reason}`;
    if (!verdict.ok) return { verdict: { ...verdict, reason }, runs: [run], card: found.card };
  }
  const headline = found.runs.length ? "Verified" : "Signature verified";
  return { verdict: { ok: true, headline, reason: found.shown }, runs: found.runs, card: found.card };
}
