/** API keys. Each belongs to the origin that it was typed for, and is stored only on request. */

import { originOf, setting } from "../../wearer";

const inMemory = new Map<string, string>();
const stored = setting<Record<string, string>>("keys", {});
/** The origins that were given a key, so that one which was not remembered is asked for again. */
const keyed = setting<string[]>("keyed", []);

export const hadKey = (url: string) => keyed.get().includes(originOf(url) ?? "");

export function keyFor(url: string): string {
  const origin = originOf(url);
  return (origin && (inMemory.get(origin) ?? stored.get()[origin])) || "";
}

export const allKeys = () => [...inMemory.values(), ...Object.values(stored.get())];

export const isRemembered = (url: string) => (originOf(url) ?? "") in stored.get();

/** Says whether the key is kept as asked. */
export function setKey(url: string, key: string, remember = isRemembered(url)) {
  const origin = originOf(url);
  if (!origin) return true;
  inMemory.set(origin, key);
  keyed.set([...keyed.get().filter((other) => other !== origin), ...(key ? [origin] : [])]);
  const { [origin]: before, ...others } = stored.get();
  if (remember && stored.set({ ...others, [origin]: key })) return true;
  if (remember || before !== undefined) stored.set(others);
  return !remember;
}
