/** On a hermit's form: which notes go with the task. */

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import type { Note } from "../../wearer";
import type { Draft } from "../form/draft";
import { count, visible } from "../ui/format";
import { rawText } from "../ui/output-view";
import { edit, failure, Part } from "../ui/part";
import { watchStorage } from "../ui/storage-watch";
import { cautionsOf, gistOf, sourceOf } from "./note-words";
import { Picking } from "./picks";

const TYPING_MS = 600;

class NotePicker extends Part {
  static override properties = { isLive: {} };
  declare draft: Draft;
  declare isLive: boolean;
  private picking!: Picking;
  private lookedAt?: unknown[];
  private timer?: number;
  private storedChanges = 0;

  constructor() {
    super();
    watchStorage(this, ["run", "note", "file"], () => {
      this.storedChanges++;
      this.requestUpdate();
    });
  }

  override willUpdate() {
    const { draft, isLive, lookedAt } = this;
    this.picking ??= new Picking(draft);
    const isLoading = draft.settings?.data.isLoading;
    const now = [draft.words, draft.settings?.data.preview, this.storedChanges, isLive, isLoading];
    if (now.every((each, n) => lookedAt && each === lookedAt[n])) return;
    this.lookedAt = now;
    clearTimeout(this.timer);
    if (!isLive && !isLoading)
      this.timer = setTimeout(() => this.isConnected && this.picking.refresh(), lookedAt ? TYPING_MS : 0);
  }

  override render() {
    const { picking } = this;
    const { all, shown, others, withheld, text, problem } = picking;
    if (!(all.length || problem) || this.isLive) return nothing;
    const isFlagged = shown.some(({ flags }) => flags.length);
    return html`<fieldset>
      <legend class="title">Notes</legend>
      <p class="quiet">${shown.length ? "Only those that you tick go with the task." : "No note is offered for this task."}
        ${others.length ? html`<button type="button" class="link" @click=${edit(() => Object.assign(picking, { showsAll: true }))}>Show ${count(others.length, "other note")}</button>` : nothing}</p>
      ${repeat(
        shown,
        ({ id }) => id,
        (note) => this.choice(note),
      )}
      ${isFlagged ? failure("A flagged note cannot go with a task. Untick it.") : nothing}
      ${problem ? failure(problem) : nothing}
      ${text && this.draft.notes.length ? html`<p class="quiet">The hermit and its model get this after the task:</p>${rawText(visible(text), "What goes after the task", Infinity)}` : nothing}
      ${
        withheld.length
          ? html`<details><summary>Not offered: ${count(withheld.length, "flagged note")}</summary>
            ${withheld.map((note) => html`<p>${gistOf(note)}</p>${cautionsOf(note)}`)}</details>`
          : nothing
      }
    </fieldset>`;
  }

  private choice(note: Note) {
    return html`<label class="check">
      <input type="checkbox" .checked=${live(this.picking.isPicked(note))} @change=${edit(() => this.picking.toggle(note))}>
      <span>${gistOf(note)}<br>${sourceOf(note)}</span></label>${cautionsOf(note)}`;
  }
}

customElements.define("note-picker", NotePicker);
