/** Python's work for the form. Whoever needs the worker lets it end first, or a second worker would start. */

export const briefWork = { now: Promise.resolve() };

export async function briefWorkDone() {
  for (let awaited: unknown; awaited !== briefWork.now; await awaited) awaited = briefWork.now;
}
