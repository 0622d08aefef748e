/** Mounting: a hermit is verified once, its bytes are kept, and it becomes a named tool. */

import { problemOf, WearerError } from "./errors";
import { named, perform } from "./perform";
import { wear } from "./runs/wear";
import type { Recheck } from "./shapes";
import { database, storageTrouble } from "./storage/database";
import { mountChanged, mounts, pinsOf } from "./storage/mounts";
import type { Mounted, Naming, Tool, WearOptions } from "./types";

const DAY_SECONDS = 86_400;

/** Takes what `inspect` takes, or just a card. Mounting an id again is how its shell is replaced. */
export async function mount(what: string | (Naming & { ttl?: number })): Promise<Mounted> {
  const isOptions = typeof what === "object" && what && ("card" in what || "shell" in what);
  const options: Naming & { ttl?: number } = isOptions ? what : { card: what as Naming["card"] };
  let bytes = new Blob();
  const onShell = (blob: Blob) => {
    bytes = blob;
  };
  const given = { ...named(options), mounted: pinsOf(await mounts()) };
  const { card, source, signer } = await perform("mount", given, { ...options, onShell });
  const { id, skill, invocation, budget, version, content_hash } = card;
  const entry: Mounted = {
    ...{
      id,
      skill,
      interface: card.interface,
      invocation,
      budget,
      version,
      content_hash,
      card,
      source,
      signer,
    },
    ...{ mounted: Date.now(), checked: Date.now(), ttl: options.ttl ?? DAY_SECONDS, update: null },
  };
  try {
    const buffer = await bytes.arrayBuffer();
    const change = (await database()).transaction(["roster", "shells"], "readwrite");
    await Promise.all([
      change.objectStore("roster").put(entry),
      change.objectStore("shells").put(buffer, id),
      change.done,
    ]);
  } catch (error) {
    throw new WearerError(
      "storage",
      `${storageTrouble(error)}, so nothing can be mounted. You can still wear it.`,
    );
  }
  mountChanged(id);
  return entry;
}

export async function unmount(id: string) {
  const change = (await database()).transaction(["roster", "shells"], "readwrite");
  await Promise.all([
    change.objectStore("roster").delete(id),
    change.objectStore("shells").delete(id),
    change.done,
  ]);
  mountChanged(id);
}

async function recheck(entry: Mounted) {
  const given = { ...named({}), mounted: entry.card, source: entry.source };
  const { update, ...found } = await perform("recheck", given, {}).catch(
    (error): Recheck => ({ result: "unreachable", why: problemOf(error).message, update: null }),
  );
  const lastCheck = { ...found, at: Date.now() };
  const learned = found.result === "unreachable" ? {} : { update, checked: lastCheck.at };
  const { store } = (await database()).transaction("roster", "readwrite");
  const current = await store.get(entry.id);
  // Another tab may have unmounted or mounted it meanwhile.
  if (current?.mounted === entry.mounted) await store.put({ ...current, ...learned, lastCheck });
  mountChanged(entry.id);
}

/** Lists the mounted hermits, after asking the index of each whose TTL has passed. One that is down changes only `lastCheck`. */
export async function roster({ refresh = false } = {}): Promise<Mounted[]> {
  for (const entry of await mounts()) {
    if (refresh || Date.now() >= entry.checked + entry.ttl * 1000) await recheck(entry).catch(() => {});
  }
  return mounts();
}

/** `terms` are the options of `wear`, or a function that gives them for each hermit. */
export async function tools(terms: WearOptions | ((entry: Mounted) => WearOptions) = {}): Promise<Tool[]> {
  const entries = await mounts();
  const declared = await perform("tools", { cards: entries.map(({ card }) => card) }, {});
  return entries.map((entry, position) => ({
    ...declared[position],
    async call(input, overrides) {
      // The input comes from a model, so nothing but the task or the inputs is taken from it.
      const asked =
        typeof input === "string"
          ? { task: input }
          : await perform("tool_options", { card: entry.card, inputs: { ...input } }, {});
      const options = { ...(typeof terms === "function" ? terms(entry) : terms), ...overrides };
      if (!(await mounts()).some(({ id }) => id === entry.id))
        throw new WearerError("unmounted", `${entry.id} is no longer mounted.`);
      return wear({ ...options, card: entry.id, ...asked });
    },
  }));
}
