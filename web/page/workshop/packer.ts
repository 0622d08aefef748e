/** From a draft to a hermit: to wear beside the editor, or to download. */

import { type Card, type ProjectFile, pack, problemOf } from "../../wearer";
import { shown, workshopScreen } from "../app/screen";
import { Draft } from "../form/draft";
import { wearIt } from "../run/actions";
import { changed } from "../ui/changes";
import { noteLoading } from "../ui/loading";
import { saveAs } from "../ui/save";
import type { Project } from "./drafts";
import { editing } from "./project";

let stopping: AbortController | undefined;

/** The files that the hermit on show was packed from. */
let worn: ProjectFile[] = [];

export function isOutdated({ files }: Project) {
  const differs = ({ path, content }: ProjectFile, n: number) =>
    path !== worn[n].path || content !== worn[n].content;
  return files.length !== worn.length || files.some(differs);
}

export const stopPacking = () => stopping?.abort();

/** Gives nothing if it fails, or if another draft has been opened meanwhile. */
async function packed(folder = false) {
  if (editing.busy) return undefined;
  const project = editing.project as Project;
  stopping = new AbortController();
  const { signal } = stopping;
  Object.assign(editing, { busy: "Packing", problem: undefined, notice: "" });
  changed();
  const result = await pack(project.files, {
    folder,
    original: project.original,
    signal,
    onEvent: noteLoading,
  }).catch((error) => ({
    problem: { ...problemOf(error), file: "", line: 0 },
    card: undefined,
  }));
  editing.busy = "";
  const isWanted = editing.project === project && !signal.aborted;
  if (isWanted && !result.card) editing.problem = result.problem ?? undefined;
  changed();
  return isWanted && result.card ? result : undefined;
}

const asked = (card: Card) =>
  JSON.stringify([
    card.id,
    card.required_capabilities,
    card.allowed_domains,
    card.required_secrets,
    card.budget,
    card.inputs,
  ]);

/** The form is shown first. Only a draft that was worn here, and asks for the same, starts at once. */
export async function run() {
  const files = (editing.project as Project).files.map((file) => ({ ...file }));
  const { card, shell } = (await packed()) ?? {};
  if (!card) return;
  const { project } = editing;
  const draft = new Draft();
  await draft.open({ card, shell });
  if (editing.project !== project) return;
  const earlierRun = workshopScreen.run;
  const earlier = earlierRun?.draft ?? workshopScreen.draft;
  draft.takeTask(earlier);
  if (earlierRun) draft.recall(earlierRun);
  const asksTheSame =
    draft.isOpen() && earlier?.isOpen() && asked(earlier.sheet.card) === asked(draft.sheet.card);
  if (asksTheSame) draft.settings.takeOver(earlier.settings);
  earlierRun?.stop();
  worn = files;
  Object.assign(workshopScreen, { draft, run: undefined });
  changed();
  if (asksTheSame && earlierRun && shown.screen === workshopScreen) wearIt(draft);
}

export async function download(what: "shell" | "cardFile" | "folder") {
  const file = (await packed(what === "folder"))?.[what];
  if (file) saveAs(file.name, file);
}

/** A draft that does not pack can still be kept. */
export function downloadFile({ path, content, base64 }: ProjectFile) {
  const bytes = base64 ? Uint8Array.from(atob(content), (each) => each.charCodeAt(0)) : content;
  saveAs(path.split("/").at(-1) as string, new Blob([bytes]));
}

/** The deepest line of the draft in a run's last traceback, which may be that of a tool. */
export function faultIn(stderr: string, { files }: Project) {
  const places = [...stderr.matchAll(/^ {2}File "(?:\/hermit\/)?([^"]+)", line (\d+)/gm)];
  const place = places.findLast(([, path]) => files.some((file) => file.path === path));
  if (!place) return undefined;
  const [message = ""] = /^\S.*/m.exec(stderr.slice(place.index)) ?? [];
  return { file: place[1], line: Number(place[2]), message };
}
