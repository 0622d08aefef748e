/** API keys. Each belongs to the origin that it was typed for, and is stored only on request. */

import { originOf, setting } from "../../wearer";

const inMemory = new Map<string, string>();
const stored = setting<Record<string, string>>("keys", {});

export function keyFor(url: string): string {
  const origin = originOf(url);
  return (origin && (inMemory.get(origin) ?? stored.get()[origin])) || "";
}

export const isRemembered = (url: string) => (originOf(url) ?? "") in stored.get();

/** Says whether the key is kept as asked. */
export function setKey(url: string, key: string, remember = isRemembered(url)) {
  const origin = originOf(url);
  if (!origin) return true;
  inMemory.set(origin, key);
  const { [origin]: before, ...others } = stored.get();
  if (remember && stored.set({ ...others, [origin]: key })) return true;
  if (remember || before !== undefined) stored.set(others);
  return !remember;
}
