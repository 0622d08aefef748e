/** The files that a hermit handed back, as the page and a shared page both draw them. */

import { html, nothing } from "lit";
import type { SavedFile } from "../../wearer";
import { bytes, count } from "../ui/format";
import { isPicture, pictureOf } from "../ui/pictures";
import type { Download } from "../ui/saved-files";
import { table } from "../ui/table";

const MOST_OPEN = 6;

function preview(file: SavedFile) {
  if (file.table) return table(file.table, `The beginning of ${file.name}`, "in the file");
  return isPicture(file) ? pictureOf(file, file.name) : undefined;
}

/** A picture that `stdout` names is on show there, so its preview starts folded. */
export function fileList(files: SavedFile[], stdout: string, download: Download) {
  function row(file: SavedFile, position: number) {
    const shown = preview(file);
    const isOpen = position < MOST_OPEN && !(isPicture(file) && stdout.includes(`${file.name})`));
    const save = download(file, "Download");
    save.setAttribute("aria-label", `Download ${file.name}`);
    return html`<li>
      <div class="row spread"><span><strong>${file.name}</strong> <span class="quiet">${bytes(file.size)}</span></span> ${save}</div>
      ${shown ? html`<details ?open=${isOpen}><summary>Preview</summary>${shown}</details>` : nothing}
    </li>`;
  }
  return html`<h3>${count(files.length, "file")}</h3><ul class="saved">${files.map(row)}</ul>`;
}
