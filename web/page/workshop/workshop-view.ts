/** Write a hermit in Python, and wear it beside the editor. */

import "./code-editor";
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { live } from "lit/directives/live.js";
import { packageIndex } from "../../wearer";
import { workshopScreen } from "../app/screen";
import type { OpenDraft } from "../form/draft";
import { mounted } from "../roster/mounted";
import { bytes, clipped, visible } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { edit, failure, filePicker, Part, submit, warning, withCode } from "../ui/part";
import { MAIN } from "./added-files";
import type { CodeEditor } from "./code-editor";
import type { Project } from "./drafts";
import { download, downloadFile, faultIn, isOutdated, run, stopPacking } from "./packer";
import * as change from "./project";
import { editing } from "./project";

export { addFiles, openHermit } from "./project";

/** A name to be typed, or a removal to be confirmed. */
interface Question {
  label: string;
  button: string;
  name?: string;
  act(name: string): unknown;
}

function notes({ sheet: { card } }: OpenDraft) {
  if (isOutdated(editing.project as Project))
    return warning("Your files have changed since this was packed. Press Run to pack them again.");
  return mounted.entries.some(({ id, content_hash }) => id === card.id && content_hash !== card.content_hash)
    ? warning(
        "Your roster keeps another hermit under this id, so this one cannot start. Change `id` in agent.py.",
      )
    : nothing;
}

function extraFiles({ files }: Project) {
  const others = files.filter(({ path }) => path !== MAIN);
  if (!others.length) return nothing;
  return html`<div>
    <p class="quiet">Any other file stays out of the folder, unless you tick it. Tick none that holds a key.</p>
    ${others.map(
      (file) => html`<label class="check">
        <input type="checkbox" .checked=${live(Boolean(file.publish))} @change=${edit(({ checked }) => change.pickToPublish(file, checked))}>
        <span>Always include <code>${visible(file.path)}</code></span></label>`,
    )}
  </div>`;
}

class WorkshopView extends Part {
  private question?: Question;
  private asker?: HTMLElement;
  private told: Record<string, unknown> = {};

  override firstUpdated() {
    this.querySelector("h1")?.focus({ preventScroll: true });
  }

  /** What is newly said is brought into sight, as its cause may be a screen away. The focus stays. */
  override updated() {
    const told = {
      ".notices": editing.notice + editing.unsaved,
      ".fault": editing.problem,
      ".wearing > .bad": workshopScreen.draft?.problem,
    };
    for (const [selector, now] of Object.entries(told))
      if (now && now !== this.told[selector])
        this.querySelector(selector)?.scrollIntoView({ block: "nearest" });
    this.told = told;
  }

  override render() {
    const { project } = editing;
    return html`<div class="bench">
      <section class="panel" aria-labelledby="workshop">
        <header class="row spread">
          <h1 id="workshop" tabindex="-1">Workshop</h1>
          ${project ? this.drafts(project) : nothing}
        </header>
        ${project ? this.desk(project) : loadProgress("Opening your drafts")}
      </section>
      <div class="wearing">${this.wearing()}</div>
    </div>`;
  }

  private async start() {
    const before = workshopScreen.draft;
    await run();
    await this.updateComplete;
    // On a narrow screen, the hermit is below the editor.
    const wearing = this.querySelector(".wearing") as HTMLElement;
    if (workshopScreen.draft !== before && wearing.getBoundingClientRect().top > innerHeight / 2)
      wearing.scrollIntoView();
  }

  private drafts(project: Project) {
    const { projects } = editing;
    return html`<div class="row drafts">
      <select aria-label="Draft" @change=${edit(({ value }) => this.leave(() => change.choose(projects[Number(value)])))}>
        ${projects.map((each, n) => html`<option value=${n} .selected=${live(each === project)}>${each.name}</option>`)}
      </select>
      <button @click=${() => this.leave(change.beginDraft)}>New draft</button>
    </div>`;
  }

  private desk(project: Project) {
    const file = change.openFile();
    const fault = this.fault(project);
    return html`
      <div class="notices" role="status">${[editing.notice, editing.unsaved].filter(Boolean).map(warning)}</div>
      ${this.files(project)}
      ${this.question ? this.asking(this.question) : nothing}
      ${
        file.base64
          ? html`<p class="note">${visible(file.path)} is not text (${bytes(atob(file.content).length)}), so it cannot be edited here.</p>`
          : html`<code-editor .file=${file} .path=${file.path} .faultLine=${fault?.file === file.path ? (fault.line ?? 0) : 0}
              @edited=${({ detail }: CustomEvent<string>) => change.write(file, detail)} @run=${this.start}></code-editor>`
      }
      <p class="quiet">Tab indents. Escape and then Tab leaves the editor. Ctrl or ⌘ with Enter runs.</p>
      ${fault ? this.faultNote(fault, project) : nothing}
      <div class="row">
        <button class="primary" aria-disabled=${Boolean(editing.busy)} @click=${this.start}>Run</button>
        ${editing.busy === "Packing" ? html`<button class="danger" @click=${stopPacking}>Stop packing</button>` : nothing}
      </div>
      ${editing.busy ? loadProgress(editing.busy) : nothing}
      ${this.more(project)}`;
  }

  private files({ files }: Project) {
    const open = change.openFile();
    const rename = { label: "New name", button: "Rename", name: open.path };
    const remove = { label: `Remove ${open.path} from this draft?`, button: "Remove" };
    return html`<div class="row files">
      <div class="segments" role="group" aria-label="Files">
        ${files.map(({ path }) => html`<button aria-pressed=${path === open.path} @click=${edit(() => this.leave(() => Object.assign(editing, { path })))}>${visible(path)}</button>`)}
      </div>
      <button class="link" @click=${this.ask({ label: "File name", button: "Add", name: "", act: change.newFile })}>New file</button>
      ${filePicker("Add files", "", change.addFiles)}
      ${filePicker("Add a folder", "", change.addFiles, "folder")}
      ${open.base64 ? nothing : html`<button class="link" @click=${() => this.querySelector<CodeEditor>("code-editor")?.openSearch()}>Search</button>`}
      ${
        open.path === MAIN
          ? nothing
          : html`<button class="link" @click=${this.ask({ ...rename, act: (name) => change.renameFile(open, name) })}>Rename file</button>
            <button class="link" @click=${this.ask({ ...remove, act: () => change.removeFile(open) })}>Remove file</button>`
      }
    </div>`;
  }

  private more(project: Project) {
    const rename = { label: "Name of this draft", button: "Rename", name: project.name };
    const remove = { label: `Delete “${project.name}” and all its files?`, button: "Delete" };
    return html`
      <details>
        <summary>Download, to keep or publish</summary>
        <p class="quiet">The shell is the sealed hermit, and the card describes it. The folder has both, with the files that are packed or that the card links to:
          see <a href="docs/workshop.html#publishing">how to publish it</a>.</p>
        ${extraFiles(project)}
        <div class="row">
          <button @click=${() => download("folder")}>Download the folder</button>
          <button @click=${() => download("shell")}>Download the shell</button>
          <button @click=${() => download("cardFile")}>Download the card</button>
          <button @click=${() => downloadFile(change.openFile())}>Download this file</button>
        </div>
      </details>
      <details>
        <summary>This draft, and where dependencies come from</summary>
        <p class="quiet">Drafts are kept in this browser as you type.</p>
        <div class="row">
          <button @click=${this.ask({ ...rename, act: change.renameDraft })}>Rename draft</button>
          <button class="danger" @click=${this.ask({ ...remove, act: () => change.deleteDraft(project) })}>Delete draft</button>
        </div>
        <label>Package index
          <input type="url" placeholder="The default one" .value=${packageIndex.get()}
            @change=${edit(({ value }) => packageIndex.set(value.trim()))}></label>
      </details>`;
  }

  private ask(question: Question) {
    return edit(async (asker) => {
      Object.assign(this, { question, asker });
      this.requestUpdate();
      await this.updateComplete;
      this.querySelector<HTMLElement>(".asking :is(input, button)")?.focus();
    });
  }

  /** A question is about the draft and file that were open when it was asked. */
  private leave(action: () => unknown) {
    this.question = undefined;
    action();
    this.requestUpdate();
  }

  private asking(question: Question) {
    const close = (action: () => unknown = () => {}) => {
      this.leave(action);
      this.asker?.focus();
    };
    const typed = () => this.querySelector<HTMLInputElement>(".asking input")?.value.trim() ?? "";
    const { label, name, button, act } = question;
    return keyed(
      question,
      html`<form class="asking note" @submit=${submit(() => close(() => act(typed())))}
        @keydown=${({ key }: KeyboardEvent) => key === "Escape" && close()}>
        ${name === undefined ? html`<p>${label}</p>` : html`<label>${label}<input required pattern=".*\\S.*" maxlength="200" autocapitalize="off" spellcheck="false" .value=${name}></label>`}
        <div class="row"><button>${button}</button><button type="button" @click=${() => close()}>Cancel</button></div>
      </form>`,
    );
  }

  private fault(project: Project) {
    const { run } = workshopScreen;
    if (run && ["failed", "done"].includes(run.status) && !explained.has(run)) {
      explained.add(run);
      editing.problem ??= faultIn(run.stderr, project);
    }
    return editing.problem;
  }

  private faultNote({ message, file, line }: NonNullable<typeof editing.problem>, { files }: Project) {
    const go = edit(async () => {
      this.leave(() => Object.assign(editing, { path: file }));
      await this.updateComplete;
      this.querySelector<CodeEditor>("code-editor")?.goTo(line as number);
    });
    const isPlaced = line && files.some(({ path }) => path === file);
    return html`<p class="note bad fault" role="alert"><span class="traceback">${withCode(visible(clipped(message, 2000)))}</span>
      ${isPlaced ? html`<button class="link" @click=${go}>Go to line ${line} of ${file}</button>` : nothing}</p>`;
  }

  private wearing() {
    const { run } = workshopScreen;
    const draft = run?.draft ?? workshopScreen.draft;
    if (draft?.problem) return failure(draft.problem.message);
    if (!draft?.isOpen())
      return html`<section class="panel empty">
        <h2>Write an agent in Python</h2>
        <p>Run packs your files into a hermit, here in your browser. You then give it a task, and decide what it may reach.</p>
        <p class="quiet">It runs sealed, like any other hermit. <a href="docs/workshop.html">How the workshop works</a></p>
      </section>`;
    return html`${run ? keyed(run, html`<run-view .run=${run}></run-view>`) : nothing}
      ${keyed(run ?? draft, html`<consent-sheet .draft=${draft} .run=${run} .notes=${notes}></consent-sheet>`)}`;
  }
}

/** The ended runs whose traceback has been pointed at once. */
const explained = new WeakSet<object>();

customElements.define("workshop-view", WorkshopView);
