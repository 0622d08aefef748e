/** Which draft and file are open, and every change to them. Each change is stored at once. */

import {
  type PackProblem,
  type ProjectFile,
  problemOf,
  project as projectOf,
  storageTrouble,
} from "../../wearer";
import { workshopScreen } from "../app/screen";
import type { OpenDraft } from "../form/draft";
import { changed, redraws } from "../ui/changes";
import { noteLoading } from "../ui/loading";
import { unsent } from "../ui/unsent";
import { MAIN, NotAdded, readAdded } from "./added-files";
import { forget, newProject, type Project, store, storedProjects } from "./drafts";

const OPEN = "workshop";

export const editing = {
  projects: [] as Project[],
  project: undefined as Project | undefined,
  path: MAIN,
  /** What is being waited for. */
  busy: "",
  problem: undefined as (Pick<PackProblem, "message"> & Partial<PackProblem>) | undefined,
  notice: "",
  /** Why the last change was not stored. */
  unsaved: "",
};

const starter = `# /// script
# dependencies = []
# [tool.hermit]
# id = "my-hermit"
# skill = "Does sums exactly."
# example_task = "What is 1234 plus 5678?"
# ///
import sys

import hermit


def add(a: float, b: float) -> float:
    "Adds two numbers."
    return a + b


if __name__ == "__main__":
    doctrine = "Use your tool for every sum."
    print(hermit.run(doctrine, sys.argv[1], tools=[add]))
`;

export function complain(message: string) {
  editing.problem = { message };
  changed();
}

async function save() {
  changed();
  try {
    const other = await store(editing.project as Project);
    if (other) {
      editing.projects.push(other);
      editing.notice = `Another tab changed “${other.name}”, so your changes here are kept in a copy.`;
    }
    editing.unsaved = "";
  } catch (error) {
    editing.unsaved = `${storageTrouble(error)}, so this draft lasts only as long as the page. Download it to keep it.`;
  }
  changed();
}

export function choose(project: Project) {
  Object.assign(editing, { project, path: MAIN, problem: undefined, notice: "" });
  Object.assign(workshopScreen, { draft: undefined, run: undefined });
  changed();
}

function begin(wanted: string, files: ProjectFile[]) {
  let name = wanted;
  for (let n = 2; editing.projects.some((each) => each.name === name); n++) name = `${wanted} ${n}`;
  editing.projects.unshift(newProject(name, files));
  choose(editing.projects[0]);
}

/** It is stored with its first change. */
export const beginDraft = () => begin("Draft", [{ path: MAIN, content: starter }]);

/** A reload opens what this tab had open, and a new tab the draft that was changed last. */
function reopen(projects: Project[]) {
  editing.projects = projects;
  const open = unsent.get<{ id: string; path: string }>(OPEN);
  const project = open ? projects.find(({ id }) => id === open.id) : projects[0];
  if (project) choose(project);
  else beginDraft();
  editing.path = open?.path ?? MAIN;
  redraws.add(() => unsent.set(OPEN, { id: editing.project?.id, path: editing.path }));
  changed();
}

const ready = storedProjects()
  .catch(() => [])
  .then(reopen);

export async function deleteDraft(project: Project) {
  const newer = await forget(project).catch(() => undefined);
  editing.projects = editing.projects.filter((each) => each !== project);
  if (newer) editing.projects.unshift(newer);
  if (editing.projects.length) choose(editing.projects[0]);
  else beginDraft();
  if (newer)
    editing.notice = `Another tab changed “${newer.name}”, so it was not deleted. This is how it now stands.`;
}

export function renameDraft(name: string) {
  if (name.trim()) Object.assign(editing.project as Project, { name: name.trim() });
  save();
}

/** Always as a new draft, and nothing is packed or run. */
export async function openHermit({ naming, sheet }: OpenDraft) {
  await ready;
  editing.busy = "Reading the hermit";
  changed();
  try {
    begin(sheet.card.id.slice(0, 60), await projectOf({ ...naming, onEvent: noteLoading }));
    editing.notice =
      "This is a copy of the hermit's own files. Its dependencies are fetched afresh when you run it.";
    const { publisher } = sheet.extras;
    if (typeof publisher === "string") {
      (editing.project as Project).original = { content_hash: sheet.card.content_hash, publisher };
      editing.notice += " Once you change it, its card names no publisher until you write your own.";
    }
    await save();
  } catch (error) {
    complain(problemOf(error).message);
  }
  editing.busy = "";
  changed();
}

const files = () => (editing.project as Project).files;
const fileAt = (path: string) => files().find((file) => file.path === path);

export const openFile = () => fileAt(editing.path) ?? files()[0];

export function write(file: ProjectFile, content: string) {
  file.content = content;
  if (editing.problem?.file === file.path) editing.problem.line = 0; // the lines may have moved
  save();
}

/** All of them, or none. */
function add(added: ProjectFile[]) {
  const twice = added.find(({ path }) => fileAt(path));
  if (twice) return complain(`This draft already has ${twice.path}. Remove or rename that first.`);
  files().push(...added);
  Object.assign(editing, { path: added.at(-1)?.path ?? editing.path, problem: undefined });
  save();
}

export const newFile = (path: string) => add([{ path, content: "" }]);

export function renameFile(file: ProjectFile, path: string) {
  if (path === file.path) return;
  if (fileAt(path)) return complain(`This draft already has ${path}. Choose another name.`);
  file.path = editing.path = path;
  save();
}

export function pickToPublish(file: ProjectFile, publish: boolean) {
  file.publish = publish;
  save();
}

export function removeFile(file: ProjectFile) {
  files().splice(files().indexOf(file), 1);
  editing.path = MAIN;
  save();
}

/** An agent.py among them starts a new draft, so that none is overwritten. */
export async function addFiles(picked: File[]) {
  await ready;
  try {
    const { files, folder } = await readAdded(picked);
    if (folder === undefined) return add(files);
    begin(folder.slice(0, 60) || "Draft", files);
    await save();
  } catch (error) {
    const unread =
      "Those could not be read. For a folder, use “Add a folder”, and unzip it first if need be.";
    complain(`${error instanceof NotAdded ? error.message : unread} Nothing was added.`);
  }
}
