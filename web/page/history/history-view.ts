import "../share/export-button";
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { openRun, type RunSummary, storageTrouble } from "../../wearer";
import { show } from "../app/screen";
import { storedScreen } from "../app/screens";
import { answerWarnings } from "../run/answer-warnings";
import { taskInWords } from "../run/inputs-view";
import type { RunStatus } from "../run/run";
import { STATUS_WORDS, WAITING } from "../run/run-view";
import { clipped, count, visible, when } from "../ui/format";
import { plainWords } from "../ui/markdown";
import { edit, failure, Part, warning } from "../ui/part";
import { shellMark } from "../ui/shell-mark";
import { watchStorage } from "../ui/storage-watch";
import { Deletion } from "./deletion";
import {
  complete,
  type Listing,
  listHistory,
  liveHere,
  matchingThreads,
  restsOnEdit,
  stopAndDelete,
} from "./history";
import { isFollowUp } from "./threads";

const PAGE = 50;
// Nothing says when a lock is let go, as when its tab is closed.
const LOOK_AGAIN_MS = 1500;

const filesLine = (verb: string, names: string[] = []) =>
  names.length ? html`<p class="quiet">${verb} ${visible(clipped(names.join(", "), 120))}</p>` : nothing;

class HistoryView extends Part {
  private words = "";
  private listing?: Listing;
  private trouble?: string;
  /** Set while several runs are being chosen. */
  private ticked?: Set<string>;
  /** What is about to be deleted: the ticked runs, or else one. */
  private deletion?: Deletion;
  private problem = "";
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

  /** Whatever changes the choice also takes back the question about it. */
  private change(apply: (control: HTMLInputElement) => unknown) {
    return edit((control) => {
      Object.assign(this, { deletion: undefined, problem: "" });
      apply(control);
    });
  }

  private async delete({ ids }: Deletion) {
    this.problem = await stopAndDelete(ids).then(
      () => "",
      (error) => `${storageTrouble(error)}, so nothing was deleted.`,
    );
    this.deletion = this.ticked = undefined;
    await this.load();
    this.querySelector("h1")?.focus({ preventScroll: true });
  }

  private isGoingOn({ id }: RunSummary) {
    return Boolean(liveHere(id) || this.listing?.locked.has(id));
  }

  override render() {
    const threads = this.listing && matchingThreads(this.listing, this.words);
    const listed = threads?.flat() ?? [];
    const more = edit(() => Object.assign(this, { shown: this.shown + PAGE }));
    const toggle = this.change(() => Object.assign(this, { ticked: this.ticked ? undefined : new Set() }));
    return html`
      <div class="row spread"><h1 tabindex="-1">History</h1>
        ${this.ticked || listed.length > 1 ? html`<button @click=${toggle}>${this.ticked ? "Cancel" : "Select runs"}</button>` : nothing}</div>
      <p class="quiet">Runs are kept in this browser only, step by step as they happen.</p>
      ${this.trouble ? warning(this.trouble) : html`<input type="search" aria-label="Search the history" placeholder="Search by hermit, task or answer" @input=${this.change(({ value }) => Object.assign(this, { words: value }))}>`}
      ${this.problem ? failure(this.problem) : nothing}
      ${this.ticked ? this.selection(this.ticked, listed) : nothing}
      ${threads?.length === 0 ? html`<p class="panel empty">${this.words ? "No run matches those words." : "No runs yet. Wear a hermit, and it will appear here."}</p>` : nothing}
      <ul class="entries">${repeat(
        threads?.slice(0, this.shown) ?? [],
        ([first]) => first.id,
        (thread) => this.thread(thread),
      )}</ul>
      ${threads && threads.length > this.shown ? html`<button @click=${more}>Show more</button>` : nothing}`;
  }

  /** A ticked run that the search hides, or that is going on, is not deleted. */
  private selection(ticked: Set<string>, listed: RunSummary[]) {
    const { deletion } = this;
    const all = listed.filter((run) => !this.isGoingOn(run)).map(({ id }) => id);
    const ids = all.filter((id) => ticked.has(id));
    const tickAll = this.change(({ checked }) =>
      Object.assign(this, { ticked: new Set(checked ? all : []) }),
    );
    const ask = this.change(() =>
      Object.assign(this, { deletion: deletion ? undefined : new Deletion(ids) }),
    );
    return html`<div class="panel selection">
      <div class="row spread">
        <label class="check"><input type="checkbox" .checked=${live(ids.length > 0 && ids.length === all.length)} @change=${tickAll}>
          All ${count(all.length, "run")}${this.words.trim() ? " found" : ""}</label>
        <div class="row">
          ${deletion ? this.really(deletion, `Really delete ${count(deletion.ids.length, "run")}`) : nothing}
          <button class=${deletion ? "" : "danger"} ?disabled=${!ids.length} @click=${ask}>${deletion ? "Keep them" : `Delete ${count(ids.length, "run")}`}</button>
        </div>
      </div>
      ${deletion?.consequences()}
    </div>`;
  }

  private really(deletion: Deletion, label: string) {
    return html`<button class="danger" ?disabled=${!deletion.isReady} @click=${() => this.delete(deletion)}>${label}</button>`;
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
    const task = clipped(taskInWords(parts), 160) || "No task";
    const read = start.datasets.map(({ name }) => name);
    const deletion = !this.ticked && this.deletion?.ids[0] === id ? this.deletion : undefined;
    return html`<div class="turn" ?data-follows=${follows}>
      ${this.ticked ? this.tickBox(this.ticked, run, task) : nothing}
      <div class="about">
        <p class="task">${task}</p>
        ${filesLine("With", read)}
        ${gist.trim() ? html`<p class="gist quiet">${guard([gist], () => clipped(plainWords(gist), 160))}</p>` : nothing}
        ${filesLine("Saved", run.fileNames)}
        ${gist.trim() ? answerWarnings(warnings) : nothing}
        <p class="quiet"><span class="badge ${isWaiting ? "paused" : status}">${isWaiting ? WAITING : STATUS_WORDS[status]}</span>
          ${restsOnEdit(run) ? html`<span class="badge warn">Rests on a person's edit</span>` : nothing}
          ${follows ? "Follow-up · " : ""}${when(updated)} · ${count(steps, "step")}${start.origin ? ` · rewound at step ${start.origin.step}` : ""}</p>
      </div>
      ${this.ticked ? nothing : this.buttons(run, status, status === "elsewhere" ? undefined : deletion)}
      ${deletion?.consequences()}
    </div>`;
  }

  private tickBox(ticked: Set<string>, run: RunSummary, task: string) {
    const [{ id }, isGoingOn] = [run, this.isGoingOn(run)];
    return html`<label class="check"><input type="checkbox" aria-label=${task} ?disabled=${isGoingOn} .checked=${live(ticked.has(id) && !isGoingOn)}
      @change=${this.change(() => ticked.delete(id) || ticked.add(id))}></label>`;
  }

  /** Delete turns into "Keep it", so pressing it twice, by any means, deletes nothing. */
  private buttons({ id }: RunSummary, status: RunStatus, deletion?: Deletion) {
    const toggle = this.change(() =>
      Object.assign(this, { deletion: deletion ? undefined : new Deletion([id]) }),
    );
    return html`<div class="row">
      ${
        deletion
          ? this.really(deletion, status === "running" ? "Stop and delete" : "Really delete")
          : html`<button @click=${() => show(storedScreen(id))}>Open</button>
            <export-button .proof=${async () => (await openRun(id))?.proof}></export-button>`
      }
      ${status === "elsewhere" ? nothing : html`<button class=${deletion ? "" : "danger"} @click=${toggle}>${deletion ? "Keep it" : "Delete"}</button>`}
    </div>`;
  }
}

customElements.define("history-view", HistoryView);
