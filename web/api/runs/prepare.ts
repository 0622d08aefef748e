/** Does the slow part of a run ahead of the click: starts its worker, and compiles its shell there. */

import type { WearOptions } from "../types";
import { performRun } from "./perform-run";

let latest: Promise<void> = Promise.resolve();

/** A run waits for this, so that it gets the prepared worker and does not start a second one. */
export const prepared = () => latest;

/** What `wear(asked)` would run under. Rejects with a WearerError where that run would be refused. */
export async function termsOf(asked: WearOptions) {
  await prepared(); // or a second worker would start
  return performRun("terms", asked);
}

/** Runs nothing and asks no model. Whatever is wrong with `asked` is left for `wear` to report. */
export function prepare(asked: WearOptions): Promise<void> {
  latest = latest
    .then(async () => {
      await performRun("prepare", asked);
    })
    .catch(() => {});
  return latest;
}
