/** What is being downloaded, for the progress bar. */

import type { WearEvent } from "../../wearer";
import { changedSoon } from "./changes";

export const loading: { now?: Extract<WearEvent, { type: "loading" }> } = {};

export function noteLoading(event: WearEvent) {
  if (event.type !== "loading") return;
  loading.now = event.loaded < event.total ? event : undefined;
  changedSoon();
}
