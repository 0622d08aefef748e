/** The ways to the notes, whose code is loaded only for a wearer who has or keeps one. A frame has none of them. */

import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { countNotes, onStored } from "../../wearer";
import type { OpenDraft } from "../form/draft";
import type { Run } from "../run/run";
import { notLoaded, onFirstUse } from "../ui/on-first-use";

const load = () => import("./index");

let looked: OpenDraft | undefined;

export const notesDoor = onFirstUse("notes", load, html`<notes-view></notes-view>`);

/** It is an empty element until its code has come. */
export function notePicker(draft: OpenDraft, isLive: boolean) {
  if (window !== top) return nothing;
  // The first note may be kept in another tab.
  if (!looked) onStored(({ what }) => what === "note" && load().catch(() => {}));
  if (looked !== draft)
    countNotes()
      .then((count) => (count ? load() : undefined))
      .catch(() => {});
  looked = draft;
  return keyed(draft, html`<note-picker .draft=${draft} .isLive=${isLive}></note-picker>`);
}

export function keepButton(run: Run, step?: number) {
  if (window !== top || !run.id || !run.proof?.end || (!step && !run.stdout.trim())) return nothing;
  function open({ target }: Event) {
    const selected = String(getSelection() ?? "");
    load().then(
      ({ askToKeep }) => askToKeep(run, step, selected),
      () => Object.assign(target as Element, { textContent: notLoaded("notes") }),
    );
  }
  return html`<button @click=${open}>${step ? "Keep from this step" : "Keep as a note"}</button>`;
}
