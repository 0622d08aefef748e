/** What this site keeps in IndexedDB. A change of layout needs a new version and a step in `upgrade`. */

import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames } from "idb";
import type { Intent, LedgerState } from "../shapes";
import type { End, Mounted, Note, PrivateNotes, RunSummary, SavedFile, Step } from "../types";
import type { Spans } from "./spans";

export type RunRecord = Omit<RunSummary, "parts"> & { spans?: Spans };

export interface RunOutput {
  stdout: string;
  stderr: string;
  end: End | null;
  /** As Python read them, so that a run opens without it. An earlier release stored neither. */
  files?: SavedFile[];
  data?: unknown;
}

interface Schema extends DBSchema {
  runs: { key: string; value: RunRecord; indexes: { head: string; shell: string } };
  steps: { key: [string, number]; value: Step & { private?: PrivateNotes } };
  outputs: { key: string; value: RunOutput };
  /** By hash. */
  "run-shells": { key: string; value: ArrayBuffer };
  accounts: { key: string; value: Pick<LedgerState, "version" | "spent"> };
  /** By the hash of a run's start. */
  intents: { key: string; value: Intent[] };
  notes: { key: string; value: Note };
  roster: { key: string; value: Mounted };
  /** By mounted id. */
  shells: { key: string; value: ArrayBuffer };
}

export type Database = IDBPDatabase<Schema>;

type Upgrade = IDBPTransaction<Schema, StoreNames<Schema>[], "versionchange">;

function createVersion1({ db }: Upgrade) {
  db.createObjectStore("runs", { keyPath: "id" }).createIndex("head", "head");
  db.createObjectStore("steps");
  db.createObjectStore("outputs");
  db.createObjectStore("roster", { keyPath: "id" });
  db.createObjectStore("shells");
}

async function upgradeToVersion2(upgrade: Upgrade) {
  const [runs, steps, outputs] = [
    upgrade.objectStore("runs"),
    upgrade.objectStore("steps"),
    upgrade.objectStore("outputs"),
  ];
  upgrade.db.createObjectStore("accounts");
  upgrade.db.createObjectStore("intents");
  upgrade.db.createObjectStore("run-shells");
  upgrade.db.createObjectStore("notes", { keyPath: "id" });
  runs.createIndex("shell", "start.card.content_hash");
  for (const run of await runs.getAll()) {
    // Version 1 could leave the last steps of a run that was deleted while it went on.
    if (run.steps && !(await steps.getKey([run.id, 1])))
      await Promise.all([runs.delete(run.id), steps.delete(stepsOf(run.id)), outputs.delete(run.id)]);
    else await runs.put({ ...run, fingerprint: (await outputs.get(run.id))?.end?.hash ?? run.head });
  }
}

let opening: Promise<Database> | undefined;

async function open() {
  const forget = () => {
    opening = undefined;
  };
  const opened = await openDB<Schema>("hermit-wearer", 2, {
    upgrade(_, version, __, upgrade) {
      if (version < 1) createVersion1(upgrade);
      if (version < 2) upgradeToVersion2(upgrade);
    },
    // A later release in another tab wants to upgrade.
    blocking() {
      opened.close();
      forget();
    },
    terminated: forget,
  });
  return opened;
}

/** Rejects where storage is blocked. */
export function database(): Promise<Database> {
  opening ??= open();
  return opening;
}

/** A run's record is spread over these. */
export const RUN_STORES = ["runs", "steps", "outputs"] as const;

export const stepsOf = (run: string) => IDBKeyRange.bound([run, 0], [run, Infinity]);

export const storageTrouble = (error: unknown) =>
  (error as Error)?.name === "QuotaExceededError"
    ? "This browser's storage is full"
    : "This browser's storage is blocked";
