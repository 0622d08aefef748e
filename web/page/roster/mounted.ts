/** The roster, as the page knows it. */

import type { Mounted } from "../../wearer";
import { mounts, onStored, problemOf } from "../../wearer";
import { changed } from "../ui/changes";

export const mounted: { entries: Mounted[] } = { entries: [] };

async function read() {
  mounted.entries = await mounts();
  changed();
}

let isWatching = false;

/** Gives what went wrong, if anything did, which is for its caller alone to show. */
export async function changeRoster(change?: () => Promise<unknown>) {
  if (!isWatching) onStored(({ what }) => what === "mount" && read());
  isWatching = true;
  const problem = await change?.().then(
    () => undefined,
    (error) => problemOf(error).message,
  );
  await read();
  return problem;
}
