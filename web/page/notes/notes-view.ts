import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { deleteNote, listNotes, type Note, runs, storageTrouble, WearerError } from "../../wearer";
import { addressOf } from "../app/address";
import { show } from "../app/screen";
import { storedScreen } from "../app/screens";
import { clipped, visible } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { renderMarkdown } from "../ui/markdown";
import { rawText, suitsMarkdown } from "../ui/output-view";
import { edit, failure, follow, Part } from "../ui/part";
import { watchStorage } from "../ui/storage-watch";
import { cautionsOf, sourceOf } from "./note-words";

function textOf({ id, text }: Note) {
  if (!suitsMarkdown(text)) return rawText(visible(text), `Note ${id}`);
  return html`<div class="prose kept" tabindex="0" role="region" aria-label="Note ${id}">${renderMarkdown(visible(text))}</div>`;
}

export const troubleOf = (error: unknown) =>
  error instanceof WearerError ? error.message : `${storageTrouble(error)}, so it keeps no notes.`;

class NotesView extends Part {
  private notes?: Note[];
  /** By fingerprint. */
  private runIds = new Map<string, string>();
  private problem = "";
  private confirming?: string;
  private loading = Promise.resolve();

  constructor() {
    super();
    watchStorage(this, ["run", "note", "file"], () => this.load());
  }

  override firstUpdated() {
    this.load();
  }

  /** One at a time, so that the last look is the one on show. */
  private load(first?: () => Promise<unknown>) {
    this.loading = this.loading.then(() => this.look(first));
    return this.loading;
  }

  private async look(first?: () => Promise<unknown>) {
    try {
      await first?.();
      this.runIds = new Map((await runs()).map(({ fingerprint, id }) => [fingerprint, id]));
      this.notes = await listNotes();
      this.problem = "";
    } catch (error) {
      this.problem = troubleOf(error);
    }
    this.requestUpdate();
  }

  private async delete(note: Note) {
    await this.load(() => deleteNote(note));
    this.querySelector("h1")?.focus({ preventScroll: true });
  }

  override render() {
    const { notes, problem } = this;
    return html`
      <h1 tabindex="-1">Notes</h1>
      <p class="quiet">Kept in this browser only. A note shows that a run said something, and not that it is true. It goes with a task only when you tick it on a hermit's form.</p>
      ${problem ? failure(problem) : notes ? nothing : loadProgress("Checking the notes")}
      ${notes?.length === 0 ? html`<p class="panel empty">No notes yet. When a run has ended, press “Keep as a note”.</p>` : nothing}
      <ul class="entries">${repeat(
        notes ?? [],
        ({ id }) => id,
        (note) => this.entry(note),
      )}</ul>`;
  }

  /** Delete turns into "Keep it", so pressing it twice deletes nothing. */
  private entry(note: Note) {
    const id = this.runIds.get(note.fingerprint);
    const isAsked = this.confirming === note.id;
    const toggle = edit(() => Object.assign(this, { confirming: isAsked ? undefined : note.id }));
    return html`<li class="panel">
      <div>
        ${guard([note.text], () => textOf(note))}
        ${note.task ? html`<p class="quiet">Asked: ${visible(clipped(note.task, 120))}</p>` : nothing}
        <p>${note.flags.length ? html`<span class="badge warn">Flagged</span>` : nothing} ${sourceOf(note)} <span class="quiet">· note <code>${note.id}</code></span></p>
      </div>
      <div class="row">
        ${id && !isAsked ? html`<a href=${addressOf({ view: "run", id })} @click=${follow(() => show(storedScreen(id)))}>Open its run</a>` : nothing}
        ${isAsked ? html`<button class="danger" @click=${() => this.delete(note)}>Really delete</button>` : nothing}
        <button class=${isAsked ? "" : "danger"} @click=${toggle}>${isAsked ? "Keep it" : "Delete"}</button>
      </div>
      ${cautionsOf(note)}
    </li>`;
  }
}

customElements.define("notes-view", NotesView);
