/** What a run handed back besides its output. */

import "../ui/copy-button";
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { Part } from "../ui/part";
import { saveButton } from "../ui/saved-files";
import { dataView } from "./data-view";
import { fileList } from "./file-list";
import type { Run } from "./run";

const result = (data: unknown) =>
  html`${dataView(data)}<div class="row tools"><copy-button label="Copy as JSON" .text=${JSON.stringify(data, null, 1)}></copy-button></div>`;

class HandedBack extends Part {
  declare run: Run;

  override render() {
    const { files, data, stdout, preview, isLive } = this.run;
    return html`
      ${data === null || stdout.trim() ? nothing : guard([data], () => result(data))}
      ${files.length ? guard([files, isLive], () => fileList(files, preview?.stdout ?? stdout, saveButton)) : nothing}`;
  }
}

customElements.define("handed-back", HandedBack);
