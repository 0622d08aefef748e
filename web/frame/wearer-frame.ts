import "../page/form/consent-sheet";
import "../page/run/run-view";
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { openedForm, shownDraft, shownRun } from "../page/app/screen";
import { Draft } from "../page/form/draft";
import { giveToForm } from "../page/form/form-files";
import { chooser } from "../page/models/chooser";
import { siteNotice } from "../page/offline/site-notice";
import type { Run } from "../page/run/run";
import { carriesTask, leftOut, linkToHermit } from "../page/share/links";
import { takeDrops } from "../page/ui/drop-zone";
import { loadProgress } from "../page/ui/load-progress";
import { failure, Part } from "../page/ui/part";
import { bringIntoSight } from "../page/ui/sight";
import { embedder } from "./embedder";
import { failedLoads, view } from "./opening";

class WearerFrame extends Part {
  private drawn?: Run;

  constructor() {
    super();
    takeDrops(this, async (files, onTask) => {
      const draft = await openedForm();
      if (!draft) return;
      view.onlyRecording = false;
      giveToForm(draft, files, onTask);
    });
  }

  /** A run appears above the button that began it. Only such a press may move the embedding page. */
  override async updated() {
    const run = shownRun();
    if (run === this.drawn) return;
    this.drawn = run;
    if (view.onlyRecording && run?.kind === "recording") return;
    const shown = this.querySelector<Part>("run-view");
    await shown?.updateComplete;
    bringIntoSight(shown?.querySelector("header"));
  }

  private retryButton() {
    const failed = failedLoads();
    const retry = () => failed.map((load) => load());
    return failed.length ? html`<p><button class="primary" @click=${retry}>Retry</button></p>` : nothing;
  }

  private tryOwn() {
    view.onlyRecording = false;
    this.requestUpdate();
  }

  override render() {
    const [draft, run] = [shownDraft(), shownRun()];
    const { sheet, problem } = draft ?? {};
    if (window === parent)
      return failure(html`This is the inside of a widget. <a href="./">Open the wearer</a>.`);
    const sheetWaits = view.onlyRecording && !chooser.now && run && (run.isLive || run.ending?.verdict?.ok);
    const linked = draft && Object.assign(new Draft().takeTask(draft), { naming: draft.naming, sheet });
    if (run) linked?.recall(run);
    return html`<main @try-own=${this.tryOwn}>
      <h1 class="unseen">Hermit Wearer</h1>
      ${siteNotice()}
      ${run || sheet ? nothing : problem ? failure(problem.message) : loadProgress("Verifying the hermit")}
      ${run ? keyed(run, html`<run-view .run=${run}></run-view>`) : nothing}
      ${this.retryButton()}
      ${sheet ? keyed(run ?? draft, html`<consent-sheet .draft=${draft} .run=${run} ?hidden=${sheetWaits}></consent-sheet>`) : nothing}
      <footer class="row spread quiet">
        <span>This runs on ${location.host}. ${embedder.origin === origin ? "The embedding page is on the same origin, and can see all of it." : "The embedding page never sees your key. It is given the output, unless you add a document, data, secrets or private hosts."}</span>
        <a href=${linkToHermit(linked)} target="_blank" rel="noopener">Open in a new tab${!linked || carriesTask(linked) ? "" : `, without the ${leftOut(linked)}`}</a>
      </footer>
    </main>`;
  }
}

customElements.define("wearer-frame", WearerFrame);
