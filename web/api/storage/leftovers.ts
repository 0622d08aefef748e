/** A closing page of version 1 left its last write in localStorage. This stores any that are still there. */

import type { Database } from "./database";
import { eraseRuns, type RunUpdate, saveRun } from "./run-store";

const PREFIX = "hermit-wearer:unsaved:";

async function store(opened: Database, left: RunUpdate & { continues?: string }) {
  const summary = { ...left.summary, fingerprint: left.output?.end?.hash ?? left.summary.head };
  if (!(await saveRun(opened, { ...left, summary })) || !left.continues) return;
  // A resumed run was written anew, and then replaced the record that ended at `continues`.
  const replaced = (await opened.getAllKeysFromIndex("runs", "head", left.continues)).find(
    (id) => id !== summary.id,
  );
  if (replaced) await eraseRuns(opened, [replaced]);
}

export async function storeLeftovers(opened: Database) {
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
      await store(opened, JSON.parse(localStorage[key]));
      localStorage.removeItem(key);
    }
  } catch {
    // What is already stored can still be read, and the rest waits for the next time.
  }
}
