/** What an address says is on show. Nothing in one can start a live run, grant anything or name a model. */

/** `card` is whatever the search box takes. */
export interface Link {
  card?: string;
  index?: string;
  hash?: string;
  task?: string;
  /** Each is `input.NAME` in an address. */
  inputs?: Record<string, string>;
}

export type Place =
  | { view: "find"; link: Link; plays?: boolean }
  | { view: "run"; id: string }
  | { view: "result"; packed: string }
  | { view: "history" | "notes" | "roster" | "workshop" };

const FIELDS = ["card", "index", "hash", "task"] as const;
const INPUT = "input.";
const LONGEST_QUERY = 1800; // servers refuse long addresses, and never see a fragment

export function placeOf({ search, hash }: Pick<URL, "search" | "hash">): Place {
  const fragment = new URLSearchParams(hash.slice(1));
  const [id, packed] = [fragment.get("run"), fragment.get("result")];
  if (id) return { view: "run", id };
  if (packed !== null) return { view: "result", packed };
  if (hash === "#history" || hash === "#roster") return { view: hash === "#history" ? "history" : "roster" };
  if (hash === "#notes") return { view: "notes" };
  if (hash === "#workshop") return { view: "workshop" };
  const given = fragment.has("card") ? fragment : new URLSearchParams(search);
  const link: Link = Object.fromEntries(
    FIELDS.filter((name) => given.get(name)).map((name) => [name, given.get(name)]),
  );
  const inputs = [...given].filter(([name]) => name.startsWith(INPUT));
  if (inputs.length)
    link.inputs = Object.fromEntries(inputs.map(([name, value]) => [name.slice(INPUT.length), value]));
  return { view: "find", link, plays: fragment.has("recording") };
}

/** What follows the page's path. */
export function addressOf(place: Place): string {
  if (place.view === "run") return `#run=${place.id}`;
  if (place.view === "result") return `#result=${place.packed}`;
  if (place.view !== "find") return `#${place.view}`;
  const given = FIELDS.filter((name) => place.link[name]).map((name) => [name, String(place.link[name])]);
  const inputs = Object.entries(place.link.inputs ?? {}).map(([name, value]) => [INPUT + name, value]);
  const query = String(new URLSearchParams([...given, ...inputs]));
  if (query.length > LONGEST_QUERY) return `#${query}${place.plays ? "&recording" : ""}`;
  return `${query && `?${query}`}${place.plays ? "#recording" : ""}`;
}
