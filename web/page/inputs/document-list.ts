/** The documents of one input: chosen, dropped or pasted. Each shows the text that the hermit will get. */

import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import type { OpenDraft } from "../form/draft";
import type { HeldDocument } from "../form/inputs";
import { ACCEPTED, MOST_IN_BOX, readingRow } from "../form/task-field";
import { clipped, count, lengthOf, visible } from "../ui/format";
import { rawText } from "../ui/output-view";
import { edit, filePicker, warning } from "../ui/part";
import type { Slot } from "./controls";

/** The pressed button goes away, so the focus moves to the last match in its field. */
const press = ({ id }: Slot, next: string, action: () => unknown) =>
  edit(() => {
    action();
    requestAnimationFrame(() => [...document.querySelectorAll<HTMLElement>(`#${id} ${next}`)].pop()?.focus());
  });

function entry(slot: Slot, held: HeldDocument) {
  const { entries, field } = slot;
  const { name, text, pages, warnings = [], isEdited } = held;
  const shownName = visible(clipped(name, 80));
  function type({ value }: HTMLInputElement) {
    const edited = { ...held, text: value, isSample: false, isEdited: isEdited ?? true };
    entries.set(
      field,
      entries.documents(field).map((each) => (each === held ? edited : each)),
    );
  }
  return html`<div class="task-file">
    <div class="row spread">
      <strong>${shownName}${isEdited ? " (edited)" : ""}</strong>
      <button type="button" class="link" aria-label="Remove ${shownName}" @click=${press(slot, "input", () => entries.remove(field, held))}>Remove</button>
    </div>
    <p class="quiet">${pages ? `${count(pages, "page")}, ` : ""}${guard([text], () => lengthOf(text))}.</p>
    ${warnings.map(warning)}
    ${
      text.length > MOST_IN_BOX
        ? guard([text], () => rawText(text, `Text of ${shownName}`, Infinity))
        : html`<textarea rows="3" aria-label="Text of ${shownName}" spellcheck="false" .value=${live(text)} @input=${edit(type)}></textarea>`
    }
  </div>`;
}

export function documentList(slot: Slot, draft: OpenDraft) {
  const { entries, field } = slot;
  const [held, reading] = [entries.documents(field), draft.reading.get(field.name)];
  const isMany = field.kind === "documents";
  const paste = () => entries.add(field, { name: "Pasted text", text: "", isEdited: false });
  return html`${held.map((each) => entry(slot, each))}
    <div aria-live="polite">${
      reading
        ? readingRow(
            reading.name,
            press(slot, "input", () => entries.cancel(field)),
          )
        : nothing
    }</div>
    ${
      isMany || !held.length
        ? html`<div class="landing">
          ${filePicker(isMany ? "Choose files" : "Choose a file", ACCEPTED, (files) => entries.read(field, files), isMany)}
          <button type="button" class="link" @click=${press(slot, "textarea", paste)}>Paste text</button>
          <span class="quiet">or drop ${isMany ? "them" : "it"} here</span>
        </div>`
        : nothing
    }`;
}

/** For the events by which files reach a field. The window would take them otherwise. */
export function takeFiles({ entries, field }: Slot) {
  return (event: DragEvent | ClipboardEvent) => {
    const carried = "dataTransfer" in event ? event.dataTransfer : event.clipboardData;
    // Text that is copied from a word processor comes with a picture of itself.
    if (!carried?.types.includes("Files") || (event.type === "paste" && carried.getData("text"))) return;
    event.preventDefault();
    if (event.type !== "dragleave") event.stopPropagation();
    (event.currentTarget as Element).classList.toggle("dropping-here", event.type === "dragover");
    if (event.type === "drop" || event.type === "paste") entries.read(field, [...carried.files]);
  };
}
