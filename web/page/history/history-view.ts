import "../share/export-button";
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { type Note, notesRestingOn, openRun, type RunSummary, storageTrouble } from "../../wearer";
import { show } from "../app/screen";
import { storedScreen } from "../app/screens";
import { answerWarnings } from "../run/answer-warnings";
import { taskInWords } from "../run/inputs-view";
import { STATUS_WORDS, WAITING } from "../run/run-view";
import { clipped, count, visible, when } from "../ui/format";
import { edit, Part, warning } from "../ui/part";
import { shellMark } from "../ui/shell-mark";
import { watchStorage } from "../ui/storage-watch";
import { complete, type Listing, listHistory, liveHere, matchingThreads, stopAndDelete } from "./history";
import { isFollowUp } from "./threads";

const PAGE = 50;
// Nothing says when a lock is let go, as when its tab is closed.
const LOOK_AGAIN_MS = 1500;

function restingNotes(notes: Note[] | "unknown" = []) {
  if (notes === "unknown")
    return warning("The notes could not be checked. Any that rest on this run will be flagged.");
  if (!notes.length) return nothing;
  return html`<div class="note warn resting" role="alert">Deleting this run flags ${count(notes.length, "note")}, which no task can then take:
    <ul>${notes.map(({ text }) => html`<li>${visible(clipped(text, 120))}</li>`)}</ul></div>`;
}

class HistoryView extends Part {
  private words = "";
  private listing?: Listing;
  private trouble?: string;
  private confirming?: string;
  /** On the run that is about to be deleted, once they are known. */
  private resting?: Note[] | "unknown";
  private shown = PAGE;
  private latest = 0;
  private drawn = 0;
  private timer?: number;

  constructor() {
    super();
    watchStorage(this, ["run", "step"], () => this.load());
  }

  override connectedCallback() {
    super.connectedCallback();
    this.load();
  }

  /** An older call can finish later, and then does not count. */
  private async load() {
    const mine = ++this.latest;
    const outcome = await listHistory().then(
      (listing) => ({ listing, trouble: undefined }),
      (error) => ({
        trouble: `${storageTrouble(error)}, so no runs are kept. You can still export each run when it ends.`,
      }),
    );
    if (mine < this.drawn) return;
    Object.assign(this, outcome, { drawn: mine });
    clearTimeout(this.timer);
    if (this.listing?.locked.size)
      this.timer = setTimeout(() => this.isConnected && this.load(), LOOK_AGAIN_MS);
    this.requestUpdate();
  }

  private async confirm(id?: string) {
    Object.assign(this, { confirming: id, resting: undefined });
    if (!id) return;
    const resting = await notesRestingOn(id).catch(() => "unknown" as const);
    if (this.confirming === id) this.resting = resting;
    this.requestUpdate();
  }

  private async delete(id: string) {
    await stopAndDelete(id);
    await this.load();
    this.querySelector("h1")?.focus({ preventScroll: true });
  }

  override render() {
    const threads = this.listing && matchingThreads(this.listing, this.words);
    const more = edit(() => Object.assign(this, { shown: this.shown + PAGE }));
    return html`
      <h1 tabindex="-1">History</h1>
      <p class="quiet">Runs are kept in this browser only, step by step as they happen.</p>
      ${this.trouble ? warning(this.trouble) : html`<input type="search" aria-label="Search the history" placeholder="Search by hermit, task or answer" @input=${edit(({ value }) => Object.assign(this, { words: value }))}>`}
      ${threads?.length === 0 ? html`<p class="panel empty">${this.words ? "No run matches those words." : "No runs yet. Wear a hermit, and it will appear here."}</p>` : nothing}
      <ul class="entries">${repeat(
        threads?.slice(0, this.shown) ?? [],
        ([first]) => first.id,
        (thread) => this.thread(thread),
      )}</ul>
      ${threads && threads.length > this.shown ? html`<button @click=${more}>Show more</button>` : nothing}`;
  }

  private thread(thread: RunSummary[]) {
    const { card } = thread[0].start;
    return html`<li class="panel thread">
      <header class="row">${guard([card.content_hash], () => shellMark(card.content_hash))}<strong>${clipped(card.id, 80)}</strong>
        ${thread.length > 1 ? html`<span class="quiet">A conversation of ${thread.length} runs</span>` : nothing}</header>
      ${repeat(
        thread,
        ({ id }) => id,
        (run) => this.turn(run),
      )}
    </li>`;
  }

  private turn(run: RunSummary) {
    const { id, start, steps, updated, gist, parts, warnings = [] } = run;
    const follows = isFollowUp(run);
    const here = liveHere(id);
    const status = here ? "running" : this.listing?.locked.has(id) ? "elsewhere" : run.status;
    if (status === run.status) complete(run);
    const isWaiting = here ? here.needsWearer : run.question && status === run.status;
    return html`<div class="turn" ?data-follows=${follows}>
      <div>
        <p class="task">${clipped(taskInWords(parts), 160) || "No task"}</p>
        ${gist.trim() ? html`<p class="gist quiet">${clipped(gist, 160)}</p>` : nothing}
        ${gist.trim() ? answerWarnings(warnings) : nothing}
        <p class="quiet"><span class="badge ${isWaiting ? "paused" : status}">${isWaiting ? WAITING : STATUS_WORDS[status]}</span>
          ${follows ? "Follow-up · " : ""}${when(updated)} · ${count(steps, "step")}${start.origin ? ` · rewound at step ${start.origin.step}` : ""}</p>
      </div>
      ${this.buttons(run, status === "running", status === "elsewhere")}
      ${this.confirming === id ? restingNotes(this.resting) : nothing}
    </div>`;
  }

  /** Delete turns into "Keep it", so pressing it twice, by any means, deletes nothing. */
  private buttons({ id }: RunSummary, isHere: boolean, isElsewhere: boolean) {
    const isAsked = this.confirming === id && !isElsewhere;
    const toggle = edit(() => this.confirm(isAsked ? undefined : id));
    return html`<div class="row">
      ${
        isAsked
          ? html`<button class="danger" ?disabled=${!this.resting} @click=${() => this.delete(id)}>${isHere ? "Stop and delete" : "Really delete"}</button>`
          : html`<button @click=${() => show(storedScreen(id))}>Open</button>
            <export-button .proof=${async () => (await openRun(id))?.proof}></export-button>`
      }
      ${isElsewhere ? nothing : html`<button class=${isAsked ? "" : "danger"} @click=${toggle}>${isAsked ? "Keep it" : "Delete"}</button>`}
    </div>`;
  }
}

customElements.define("history-view", HistoryView);
