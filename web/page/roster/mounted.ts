/** The roster, as the page knows it. */

import type { Mounted } from "../../wearer";
import { mounts, problemOf } from "../../wearer";
import { changed } from "../ui/changes";

export const mounted: { entries: Mounted[]; problem?: string; busy: boolean } = { entries: [], busy: false };

export async function changeRoster(change?: () => Promise<unknown>) {
  Object.assign(mounted, { entries: await mounts(), problem: undefined, busy: true });
  changed();
  try {
    await change?.();
  } catch (error) {
    mounted.problem = problemOf(error).message;
  }
  Object.assign(mounted, { entries: await mounts(), busy: false });
  changed();
}
