/** A hermit's files, where its Markdown names them. */

import { fileOf, type SavedFile } from "../../wearer";
import { isPicture, pictureOf } from "./pictures";
import { saveAs } from "./save";

/** Makes the control that saves a file. */
export type Download = (file: SavedFile, label: string) => HTMLElement;

export const saveButton: Download = (file, label) =>
  Object.assign(document.createElement("button"), {
    type: "button",
    className: "link",
    textContent: label,
    onclick: () => saveAs(file.name, fileOf(file)),
  });

/** `links` has each link's target. `![…](…)` comes as an exclamation mark and a link. */
export function placeFiles(links: Map<Element, string>, files: SavedFile[], download: Download) {
  const byName = new Map(files.map((file) => [file.name, file]));
  const drawn = new Set<SavedFile>(); // once each, or a short text could fill the memory
  for (const [link, target] of links) {
    const file = byName.get(target.slice(target.lastIndexOf("/") + 1));
    const before = link.previousSibling;
    const isImage = before instanceof Text && before.data.endsWith("!");
    if (isImage) before.data = before.data.slice(0, -1);
    if (!file) continue; // it may be still to come, as in a recording that is being checked
    const label = link.textContent || file.name;
    const draws = isImage && isPicture(file) && !drawn.has(file);
    if (draws) drawn.add(file);
    link.replaceWith(draws ? pictureOf(file, label) : download(file, label));
  }
}
