/** Each hermit's record of settings. It is read from storage at every use, so all views and tabs share it. */

import { type Budget, type FileReading, type Mode, type Sheet, setting } from "../../wearer";
import { changed } from "../ui/changes";

/** What the wearer has said. An absent field says nothing. */
export interface Said {
  /** Whether each of the card's hosts is ticked. */
  ticks?: Record<string, boolean>;
  typedHosts?: string;
  /** By import or host. */
  modes?: Record<string, Mode>;
  budget?: Partial<Budget>;
  /** By a file's size and name. */
  readings?: Record<string, FileReading>;
}

type Entry = Said & { id: string; shell?: string };

const MOST_KEPT = 200;
const entries = setting<Entry[]>("hermits", []);
/** An earlier release kept only the modes. */
const oldModes = setting<[string, Said["modes"], string?][]>("modes", []);

const only = <T>(given: Record<string, T> | undefined, keep: (value: T, name: string) => boolean) =>
  given && Object.fromEntries(Object.entries(given).filter(([name, value]) => keep(value, name)));

/** Any card can claim an id, so another shell inherits nothing that lets it do more. */
const inherited = ({ ticks, modes, budget, readings }: Said, { defaults }: Sheet["budget"]): Said => ({
  ticks: only(ticks, (isTicked) => !isTicked),
  modes: only(modes, (mode) => mode !== "allow"),
  budget: only(budget, (most, name) => most < defaults[name as keyof Budget]),
  readings,
});

export function recordOf({ card, budget }: Sheet): Said {
  const old = oldModes.get().map(([id, modes, shell]): Entry => ({ id, modes, shell }));
  const newestFirst = [...old, ...entries.get()].filter(({ id }) => id === card.id).reverse();
  return (
    newestFirst.find(({ shell }) => shell === card.content_hash) ?? inherited(newestFirst[0] ?? {}, budget)
  );
}

export function amend(sheet: Sheet, change: Said) {
  const { id, content_hash: shell } = sheet.card;
  const others = entries.get().filter((entry) => entry.id !== id || entry.shell !== shell);
  entries.set([...others.slice(-MOST_KEPT), { ...recordOf(sheet), ...change, id, shell }]);
}

addEventListener("storage", changed);
