/** Asks what to keep of a run's answer, or of one of its steps. */

import { html, nothing } from "lit";
import { keepNote, listNotes, type Note } from "../../wearer";
import { answerWarnings } from "../run/answer-warnings";
import type { Run } from "../run/run";
import { changed } from "../ui/changes";
import { visible } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { rawText } from "../ui/output-view";
import { edit, failure, Part, submit } from "../ui/part";
import { cautionsOf, gistOf, sourceOf } from "./note-words";
import { troubleOf } from "./notes-view";

class KeepDialog extends Part {
  declare run: Run;
  declare step?: number;
  declare passage: string;
  private until = "";
  private replaces = "";
  private older: Note[] = [];
  private kept?: Note;
  private problem = "";
  private isBusy = false;
  private readonly closed = new AbortController();

  override async firstUpdated() {
    this.querySelector("dialog")?.showModal();
    addEventListener("popstate", () => this.close(), { signal: this.closed.signal });
    this.older = await listNotes().catch(() => []);
    this.requestUpdate();
  }

  private close() {
    this.querySelector("dialog")?.close();
  }

  private async keep() {
    if (this.isBusy) return;
    const { run, step, passage, until, replaces } = this;
    Object.assign(this, { isBusy: true, problem: "" });
    this.requestUpdate();
    try {
      const asked = { step, passage: passage.trim() ? passage : null, until: until || null, replaces };
      this.kept = await keepNote(run.id as string, { ...asked, signal: this.closed.signal });
    } catch (error) {
      this.problem = troubleOf(error);
    }
    this.isBusy = false;
    changed();
    await this.updateComplete;
    if (this.kept) this.querySelector("button")?.focus();
  }

  override render() {
    const leave = () => {
      this.closed.abort();
      this.remove();
    };
    return html`<dialog aria-label="Keep as a note" @close=${leave}>${this.kept ? this.done(this.kept) : this.form()}</dialog>`;
  }

  private done(note: Note) {
    return html`<h3>The note is kept</h3>
      <p>${gistOf(note, 400)}</p><p>${sourceOf(note)}</p>${cautionsOf(note)}
      ${note.flags.length ? nothing : html`<p>You can now tick it on any hermit's form.</p>`}
      <div class="row"><button class="primary" @click=${this.close}>Close</button></div>`;
  }

  private form() {
    const { run, step, older } = this;
    const whole = step ? `the reply at step ${step}` : "the answer";
    const set = (field: string) => edit(({ value }) => Object.assign(this, { [field]: value, problem: "" }));
    return html`<form @submit=${submit(() => this.keep())}>
      <h3>Keep as a note</h3>
      ${rawText(visible(step ? run.steps[step - 1].reply : run.stdout), `The text of ${whole}`)}
      ${answerWarnings(run.warnings)}
      <label for="note-passage">Passage</label>
      <textarea id="note-passage" rows="3" autofocus aria-describedby="note-hint" .value=${this.passage} @input=${set("passage")}></textarea>
      <p id="note-hint" class="quiet">Copy it word for word${step ? " from the reply or the request" : ""}, or leave it empty to keep all of ${whole}.</p>
      <label>Holds until (optional)<input type="date" max="9999-12-31" @input=${set("until")}></label>
      ${
        older.length
          ? html`<label>Replaces<select @change=${set("replaces")}><option value="">No other note</option>
            ${older.map((note) => html`<option value=${note.id}>${gistOf(note, 60)}</option>`)}</select></label>`
          : nothing
      }
      ${this.problem ? failure(this.problem) : nothing}
      ${this.isBusy ? loadProgress("Verifying the run") : nothing}
      <div class="row">
        <button class="primary" aria-disabled=${this.isBusy}>Verify and keep</button>
        <button type="button" @click=${this.close}>Cancel</button>
      </div>
    </form>`;
  }
}

customElements.define("keep-dialog", KeepDialog);

export function askToKeep(run: Run, step: number | undefined, passage: string) {
  if (!document.querySelector("keep-dialog"))
    document.body.append(Object.assign(new KeepDialog(), { run, step, passage }));
}
