/** A part that is fetched on first use may be out of reach by then, or gone with its release. */

import { WearerError } from "./errors";

/** Each hears when one of the site's files could not be had. */
export const onMissing = new Set<() => void>();

export function missing(message: string) {
  for (const listener of onMissing) listener();
  return new WearerError("runtime_failed", message);
}

export const missingPart = (what: string) =>
  missing(`The ${what} could not be loaded. Check your connection, and reload.`);

/** For the `catch` of an import. */
export const lacks = (what: string) => (): never => {
  throw missingPart(what);
};
