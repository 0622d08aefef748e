import "../form/consent-sheet";
import "../home/find-box";
import "../roster/roster-view";
import "../run/run-view";
import "../share/share-buttons";
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { toggleTheme } from "../../theme";
import type { Draft, OpenDraft } from "../form/draft";
import { earlyForm, keepCaret } from "../form/early-form";
import { homeView } from "../home/home-view";
import { notesDoor } from "../notes/notes-door";
import { siteNotice } from "../offline/site-notice";
import { mountButton, mountNotes } from "../roster/mount-button";
import { type Run, underWay } from "../run/run";
import { takeDrops } from "../ui/drop-zone";
import { clipped } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { loadTrackRecord, onFirstUse } from "../ui/on-first-use";
import { failure, follow, Part } from "../ui/part";
import { dropInWorkshop, workshopButton, workshopDoor } from "../workshop/workshop-door";
import { openFiles } from "./drop";
import { showLastWorn } from "./navigation";
import { type Screen, show, shown, shownDraft, shownRun, workshopScreen } from "./screen";
import { findScreen, hermitScreen } from "./screens";

const historyDoor = onFirstUse(
  "history",
  () => import("../history/history-view"),
  html`<history-view></history-view>`,
);

const WITHOUT_SITE = html`Your <a href="#roster">mounted hermits</a> and your history are in this browser. Other hermits and the docs need the site.`;

const actions = (draft: OpenDraft) =>
  html`<div class="row">${mountButton(draft)}${workshopButton(draft)}<share-buttons class="row" .draft=${draft}></share-buttons></div>`;

const record = ({ sheet }: OpenDraft, run?: Run) =>
  sheet.track_record
    ? html`${loadTrackRecord()}<track-record .sheet=${sheet} .folded=${Boolean(run)}></track-record>`
    : nothing;

function hermitView(draft: Draft, after?: Run) {
  if (draft.isOpen())
    return keyed(
      after ?? draft,
      html`<consent-sheet .draft=${draft} .run=${after} .actions=${actions} .notes=${mountNotes} .record=${record}></consent-sheet>`,
    );
  if (after?.preview)
    return html`<div class="panel quiet">You can try your own task here, once the hermit is verified.</div>`;
  if (draft.busy && draft.glimpse) return earlyForm(draft, draft.glimpse);
  if (draft.busy) return after ? nothing : loadProgress("Verifying the hermit");
  const shell = draft.problem?.code === "hash_mismatch" && draft.naming.shell;
  if (!draft.problem || draft.problem === after?.ending?.error) return nothing;
  return html`<div>${failure(draft.problem.message)}
    ${shell ? html`<button @click=${() => show(hermitScreen({ shell }))}>Open my file without a card</button>` : nothing}</div>`;
}

function screenView(screen: Screen) {
  if (screen.view === "find") return homeView(screen.search);
  if (screen.view === "hermit") return html`<div class="column">${hermitView(screen.draft)}</div>`;
  if (screen.view === "workshop") return workshopDoor();
  if (screen.view === "notes") return notesDoor();
  if (screen.view !== "run")
    return screen.view === "history" ? historyDoor() : html`<roster-view></roster-view>`;
  const { run } = screen;
  return html`<div class="bench">${keyed(run, html`<run-view .run=${run}></run-view>`)}${hermitView(run.draft, run)}</div>`;
}

/** The runs that go on, or have ended, while something else is on show. */
function otherRun(run: Run) {
  const doing = run.needsWearer ? "is waiting for you" : run.attempt ? "is running" : "has ended";
  const task = run.parts?.inputs?.map(({ text }) => text).join(", ") || run.task;
  return html`<p class="note row spread ${run.needsWearer ? "warn" : ""}">
    <span><strong>${clipped(run.draft.sheet?.card.id ?? "A hermit", 60)}</strong> ${doing}. <span class="quiet">${clipped(task, 60)}</span></span>
    <button @click=${() => show({ view: "run", run })}>Show it</button></p>`;
}

class WearerApp extends Part {
  constructor() {
    super();
    takeDrops(this, (files, onTask) =>
      shown.screen === workshopScreen && !onTask ? dropInWorkshop(files) : openFiles(files, { onTask }),
    );
  }

  override willUpdate() {
    keepCaret(this);
  }

  override updated() {
    const waiting = [...underWay].some((run) => run.needsWearer) ? "● Waiting for you" : "";
    document.title = [waiting, shownDraft()?.sheet?.card.id.slice(0, 60), "Hermit Wearer"]
      .filter(Boolean)
      .join(" · ");
  }

  override render() {
    const { screen } = shown;
    if (!screen) return nothing;
    const tab =
      screen.view === "find" || screen.view === "hermit" || screen.view === "run" ? "wear" : screen.view;
    const link = (
      name: typeof tab,
      label: string,
    ) => html`<a href=${name === "wear" ? "./" : `#${name}`} aria-current=${tab === name ? "page" : "false"}
      @click=${follow(() => (name === "wear" ? showLastWorn() : show(name === "workshop" ? workshopScreen : { view: name })))}>${label}</a>`;
    return html`
      <header class="masthead">
        <a class="brand" href="./" @click=${follow(() => show(findScreen({})))}><img src="icon.svg" alt="" width="28" height="28">Hermit Wearer</a>
        ${screen.view === "find" ? nothing : html`<find-box class="compact"></find-box>`}
        <nav>${link("wear", "Wear")}${link("history", "History")}${link("notes", "Notes")}${link("roster", "Roster")}${link("workshop", "Workshop")}<a href="docs/">Docs</a></nav>
        <button class="theme" aria-label="Switch between light and dark" @click=${toggleTheme}></button>
      </header>
      <main>
        ${siteNotice(WITHOUT_SITE)}
        <div class="other-runs" aria-live="polite">${[...underWay].filter((run) => run !== shownRun()).map(otherRun)}</div>
        ${screenView(screen)}
      </main>`;
  }
}

customElements.define("wearer-app", WearerApp);
