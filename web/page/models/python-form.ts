/** The editor of the wearer's own Python. It is loaded only when that way is chosen. */

import "../workshop/code-editor";
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { type ProjectFile, packageIndex } from "../../wearer";
import { changed } from "../ui/changes";
import { clipped, visible } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { edit, failure, filePicker, Part, warning } from "../ui/part";
import { saveAs } from "../ui/save";
import type { CodeEditor } from "../workshop/code-editor";
import { isCodeForgotten } from "./brain";
import { finishChoosing } from "./chooser";
import {
  BRAIN_FILE,
  brainSource,
  isSourceRemembered,
  ownPython,
  pythonBrain,
  setBrainSource,
} from "./own-python";

const MAX_FILE = 1 << 20;
const QUESTION = "Say hello in five words.";
const STARTER = `# /// script
# dependencies = ["requests"]
# ///
import requests


def brain(prompt: str) -> str:
    reply = requests.post(
        "http://localhost:8000/v1/chat/completions",
        json={"model": "llama3.2", "messages": [{"role": "user", "content": prompt}]},
        timeout=300,
    )
    reply.raise_for_status()
    choice = reply.json()["choices"][0]
    if choice["finish_reason"] != "stop":
        raise RuntimeError("The model did not finish its reply")
    return choice["message"]["content"]
`;

const asFile = (content: string): ProjectFile => ({ path: BRAIN_FILE, content });

/** The code that an opened file took the place of. It outlasts the form, as the editor's own undo does not. */
let replaced = "";

class PythonForm extends Part {
  private readonly file = asFile(brainSource() || (isCodeForgotten ? "" : STARTER));
  private trying?: AbortController;
  private outcome?: { reply?: string; problem?: string };
  private isUnkept = false;

  override async firstUpdated() {
    if (!brainSource() && !isCodeForgotten) this.write(STARTER);
    if (ownPython.fault?.line) await this.editor.goTo(ownPython.fault.line);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.trying?.abort();
  }

  private write(source: string, remember?: boolean) {
    this.isUnkept = !setBrainSource(source, remember);
    this.outcome = undefined;
    changed();
  }

  private get editor() {
    return this.querySelector("code-editor") as CodeEditor;
  }

  private load(source: string) {
    const earlier = brainSource();
    this.editor.replaceAll(source);
    if (earlier.trim() && earlier !== STARTER && earlier !== brainSource()) replaced = earlier;
  }

  private async open(file: File) {
    const bytes = file.size <= MAX_FILE && (await file.arrayBuffer());
    try {
      if (!bytes) throw new RangeError();
      this.load(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    } catch {
      const why = bytes ? "is not UTF-8 text. Save it as UTF-8" : "is over 1 MB. Choose a Python file";
      this.outcome = { problem: `${visible(clipped(file.name, 100))} ${why}.` };
      changed();
    }
  }

  private async tryOrStop() {
    if (this.trying) return this.trying.abort();
    this.trying = new AbortController();
    const { signal } = this.trying;
    this.outcome = undefined;
    changed();
    this.outcome = await pythonBrain()("", { prompt: QUESTION, signal }).then(
      (reply) => ({ reply }),
      (error) => (signal.aborted ? undefined : { problem: String(error.message) }),
    );
    this.trying = undefined;
    changed();
  }

  override render() {
    const problem = this.outcome?.problem ?? ownPython.fault?.failure;
    const reply = this.outcome?.reply;
    // In the editor, Escape frees the Tab key, and must not close the chooser.
    const keepEscape = (event: KeyboardEvent) => event.key === "Escape" && event.stopPropagation();
    return html`
      ${warning("This is your own code, and it is not sealed. It and its dependencies see every prompt, can reach any site, and can read your runs in this browser. Use only code that you trust.")}
      <code-editor .file=${this.file} .path=${BRAIN_FILE} .faultLine=${ownPython.fault?.line ?? 0} @keydown=${keepEscape}
        @edited=${({ detail }: CustomEvent<string>) => this.write(detail)} @run=${finishChoosing}></code-editor>
      <p class="quiet">Escape and then Tab leaves the editor. The same file works with <code>wearer run --brain-file</code>.</p>
      <div class="row">
        <button type="button" @click=${this.tryOrStop}>${this.trying ? "Stop the test" : "Test it"}</button>
        ${filePicker("Open a file", ".py", ([file]) => this.open(file), false)}
        ${replaced && replaced !== brainSource() ? html`<button type="button" class="link" @click=${() => this.load(replaced)}>Bring back the earlier code</button>` : nothing}
        <button type="button" class="link" @click=${() => this.editor.openSearch()}>Search</button>
        ${brainSource().trim() ? nothing : html`<button type="button" class="link" @click=${() => this.load(STARTER)}>Start from an example</button>`}
        <button type="button" class="link" @click=${() => saveAs(BRAIN_FILE, brainSource())}>Download ${BRAIN_FILE}</button>
      </div>
      ${this.trying ? loadProgress(`Asking it: ${QUESTION}`) : nothing}
      ${problem ? failure(visible(problem)) : nothing}
      ${reply === undefined ? nothing : html`<p class="note" role="status">It answered “${visible(clipped(reply, 300))}”</p>`}
      <label class="check"><input type="checkbox" .checked=${live(isSourceRemembered())}
        @change=${edit(({ checked }) => this.write(brainSource(), checked))}> Remember this code, and any key in it, in this browser</label>
      ${this.isUnkept ? failure("This browser's storage is blocked or full, so the code cannot be remembered. Download it to keep it.") : nothing}
      <details><summary>Where dependencies come from</summary>
        <label>Package index <input type="url" placeholder="The default one" .value=${packageIndex.get()}
          @input=${edit(({ value }) => packageIndex.set(value.trim()))}></label>
      </details>`;
  }
}

customElements.define("python-form", PythonForm);
