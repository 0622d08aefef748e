/** The task: typed, or read from a document. What it shows is what the hermit will get. */

import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { changed } from "../ui/changes";
import { clipped, count, lengthOf, visible } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { rawText } from "../ui/output-view";
import { edit, failure, filePicker, Part, warning } from "../ui/part";
import type { OpenDraft } from "./draft";
import type { Taken } from "./task-file";

export const ACCEPTED = ".pdf,.docx,.html,.htm,.md,.markdown,.txt";
/** A browser lays out the whole of a text box at each key, so a longer task is only shown until Edit is pressed. */
export const MOST_IN_BOX = 200_000;

export const readingRow = (
  name: string,
  cancel: (event: Event) => unknown,
) => html`<div class="task-file reading">
  ${loadProgress(`Reading ${clipped(name, 60)}`, "Loading the reader")}
  <button type="button" @click=${cancel}>Cancel</button>
</div>`;

class TaskField extends Part {
  declare draft: OpenDraft;
  /** The text that is in the box by the wearer's own doing, however long. */
  private edited?: string;

  /** The pressed button goes away, so the focus needs a new place. */
  private press(action: () => unknown) {
    return async () => {
      action();
      changed();
      await this.updateComplete;
      this.querySelector<HTMLElement>("#task, .raw")?.focus();
    };
  }

  override render() {
    const { file, sheet } = this.draft;
    const example = typeof sheet.extras.example_task === "string" ? sheet.extras.example_task : "";
    return html`
      <div class="row spread">
        <label class="title" for="task">Task</label>
        <div class="row task-sources">
          ${filePicker("Use a document", ACCEPTED, (files) => file.read(files), false)}
          ${example ? html`<button type="button" class="link" @click=${edit(() => file.remove(example))}>Use its example</button>` : nothing}
        </div>
      </div>
      <div aria-live="polite">
        ${
          file.reading
            ? readingRow(
                file.reading.name,
                this.press(() => file.cancel()),
              )
            : nothing
        }
        ${file.taken ? this.about(file.taken) : nothing}
      </div>
      ${file.problem ? failure(file.problem) : nothing}
      ${this.text()}
      <p id="invocation" class="quiet">${clipped(sheet.card.invocation, 2000)}</p>`;
  }

  private about({ name, document, typed }: Taken) {
    const { file, task } = this.draft;
    const pages = document.pages === null ? "" : `${count(document.pages, "page")}, `;
    const isAside = typed.trim() && !task.startsWith(typed.trimEnd());
    return html`<div class="task-file">
      <div class="row spread">
        <strong>${visible(clipped(name, 80))}${task === document.text ? "" : " (edited)"}</strong>
        <button type="button" class="link" aria-label="Remove ${name}" @click=${this.press(() => file.remove())}>Remove</button>
      </div>
      <p class="quiet"><span aria-live="off">${pages}${guard([task], () => lengthOf(task))}.</span> The hermit gets the text below.</p>
      ${
        isAside
          ? html`<p class="quiet">What you typed comes back if you remove the document.
            <button type="button" class="link" @click=${this.press(() => file.putTypedFirst())}>Put it above the text</button></p>`
          : nothing
      }
      ${document.warnings.map(warning)}
    </div>`;
  }

  private text() {
    const { draft } = this;
    const { task } = draft;
    if (task.length > MOST_IN_BOX && task !== this.edited)
      return html`${guard([task], () => rawText(task, "Task", Infinity))}
        <p class="quiet"><button type="button" class="link" @click=${this.press(() => Object.assign(this, { edited: task }))}>Edit the text</button>
          It is long, so typing in it may be slow.</p>`;
    const type = ({ value }: HTMLInputElement) => {
      this.edited = value;
      draft.type(value);
    };
    return html`<textarea id="task" rows=${draft.file.taken ? 8 : 3} aria-describedby="invocation"
      spellcheck=${!draft.file.taken} .value=${live(task)} @input=${edit(type)}></textarea>`;
  }
}

customElements.define("task-field", TaskField);
