/** The workshop's drafts, in a database of their own, which no other part of the page has to open. */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { ProjectFile } from "../../wearer";

export interface Project {
  id: string;
  name: string;
  files: ProjectFile[];
  /** The hermit that it is a copy of, whose publisher it stops naming once it is changed. */
  original?: { content_hash: string; publisher: string };
  /** How often it was stored. Another number in the database means that another tab stored it. */
  revision: number;
  updated: number;
}

interface Schema extends DBSchema {
  drafts: { key: string; value: Project };
}

let opening: Promise<IDBPDatabase<Schema>> | undefined;

async function database() {
  opening ??= openDB<Schema>("hermit-wearer-workshop", 1, {
    upgrade: (made) => made.createObjectStore("drafts", { keyPath: "id" }),
  });
  return opening;
}

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export const newProject = (name: string, files: ProjectFile[]): Project => ({
  id: newId(),
  name,
  files,
  revision: 0,
  updated: Date.now(),
});

/** Newest first. */
export const storedProjects = async () =>
  (await (await database()).getAll("drafts")).sort((a, b) => b.updated - a.updated);

/** If another tab has changed it meanwhile, `project` becomes a copy, and that tab's version is returned. */
export async function store(project: Project): Promise<Project | undefined> {
  const writing = (await database()).transaction("drafts", "readwrite");
  const stored = await writing.store.get(project.id);
  const other = stored && stored.revision > project.revision ? stored : undefined;
  if (other) Object.assign(project, { id: newId(), name: `${project.name} (copy)` });
  Object.assign(project, { revision: project.revision + 1, updated: Date.now() });
  await Promise.all([writing.store.put(project), writing.done]);
  return other;
}

/** If another tab has changed it meanwhile, it stays, and that tab's version is returned. */
export async function forget({ id, revision }: Project): Promise<Project | undefined> {
  const writing = (await database()).transaction("drafts", "readwrite");
  const stored = await writing.store.get(id);
  if (stored && stored.revision > revision) return stored;
  await Promise.all([writing.store.delete(id), writing.done]);
  return undefined;
}
