/** A widget has no address and no history, so it remembers through a reload the run whose question waits. */

import { shownRun } from "../page/app/screen";
import type { Run } from "../page/run/run";
import { redraws } from "../page/ui/changes";
import { unsent } from "../page/ui/unsent";

export type WaitingRun = Pick<Run, "id" | "readsReadersOwn">;

/** Gives the one that was left under `name`. */
export function keepWaitingRun(name: string) {
  redraws.add(() => {
    const { id, start, question, readsReadersOwn } = shownRun() ?? {};
    if (id && !start) return; // it is still being read from storage
    if (id && question) unsent.set(name, { id, readsReadersOwn });
    else unsent.delete(name);
  });
  return unsent.get<WaitingRun>(name);
}
