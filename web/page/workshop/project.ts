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
import { changed } from "../ui/changes";
import { noteLoading } from "../ui/loading";
import { forget, newProject, type Project, store, storedProjects } from "./drafts";

export const MAIN = "agent.py";
const MAX_FILE = 16 << 20;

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

const ready = storedProjects()
  .catch(() => [])
  .then((projects) => {
    editing.projects = projects;
    if (projects.length) choose(projects[0]);
    else beginDraft();
  });

export async function deleteDraft(project: Project) {
  await forget(project).catch(() => {});
  editing.projects = editing.projects.filter((each) => each !== project);
  if (editing.projects.length) choose(editing.projects[0]);
  else beginDraft();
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

function add(file: ProjectFile) {
  if (fileAt(file.path)) return complain(`This draft already has ${file.path}. Remove or rename that first.`);
  files().push(file);
  Object.assign(editing, { path: file.path, problem: undefined });
  save();
}

export const newFile = (path: string) => add({ path, content: "" });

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

async function read(file: File): Promise<ProjectFile> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    return {
      path: file.name,
      content: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes),
    };
  } catch {
    const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return { path: file.name, content, base64: true };
  }
}

/** An agent.py among them starts a new draft, so that none is overwritten. */
export async function addFiles(picked: File[]) {
  await ready;
  const large = picked.find(({ size }) => size > MAX_FILE);
  if (large)
    return complain(`${large.name} is over 16 MB, the most for a file in a draft. Nothing was added.`);
  const added = await Promise.all(picked.map(read)).catch(() => undefined);
  if (!added) return complain("Those could not be read. Choose files, not a folder.");
  if (added.some(({ path }) => path === MAIN)) begin("Draft", []);
  for (const file of added) add(file);
}
