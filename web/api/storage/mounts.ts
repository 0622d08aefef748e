/** Reading the roster. Where storage is blocked, it is empty. */

import type { Mounted, Naming } from "../types";
import { announce, onStored } from "./changes";
import { database } from "./database";

export const mounts = (): Promise<Mounted[]> =>
  database()
    .then((opened) => opened.getAll("roster"))
    .catch(() => []);

export const pinsOf = (roster: Mounted[]) =>
  Object.fromEntries(
    roster.map(({ id, content_hash, signer }) => [id, { hash: content_hash, signer: signer ?? null }]),
  );

let readAhead: Promise<Mounted[]> | undefined;
let isListening = false;

/** For `mountsForRun`, as storage answers slowly while the page draws the run. */
export function readMountsAhead() {
  if (!isListening)
    onStored(({ what }) => {
      if (what === "mount") readAhead = undefined;
    });
  isListening = true;
  readAhead = mounts();
}

export const mountsForRun = () => readAhead ?? mounts();

export function mountChanged(id: string) {
  readAhead = undefined; // an announcement arrives later, even here
  announce("mount", id);
}

export async function mountedShell(id: string): Promise<Blob> {
  return new Blob([(await (await database()).get("shells", id)) ?? ""]);
}

/** A mounted id means the mounted card and bytes, whatever an index says. Python checks them again. */
export async function throughRoster<T extends Naming>(options: T, roster?: Mounted[]): Promise<T> {
  const { card, shell } = options;
  if (typeof card !== "string" || shell) return options;
  const entry = (roster ?? (await mounts())).find(({ id }) => id === card.trim());
  return entry
    ? { ...options, card: entry.card, source: entry.source, shell: await mountedShell(entry.id) }
    : options;
}
