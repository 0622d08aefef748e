/** One tab at a time goes on with a run. Plain http has no locks, and each tab then keeps a record of its own. */

import type { Start } from "../../wearer";

const nameOf = ({ hash }: Start) => `hermit-wearer:run:${hash}`;

/** Gives the function that lets go, or nothing if another tab has the run. */
export function lockRun(start: Start): Promise<(() => void) | undefined> {
  return new Promise((resolve) => {
    const hold = (lock: Lock | null) =>
      new Promise<void>((release) => (lock ? resolve(release) : release(resolve(undefined))));
    // Where storage is blocked the request fails, and there is no record to share.
    (navigator.locks?.request(nameOf(start), { ifAvailable: true }, hold) ?? Promise.reject()).catch(() =>
      resolve(() => {}),
    );
  });
}

/** Asks the browser once, for any number of runs. */
export async function lockedNow() {
  const locks = await navigator.locks?.query().catch(() => undefined);
  return (start: Start) => Boolean(locks?.held?.some(({ name }) => name === nameOf(start)));
}

export const isLocked = async (start: Start) => (await lockedNow())(start);
