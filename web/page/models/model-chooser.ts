/** The ways to get a model, keyless ones first, and then the settings of one. Not a dialog: a widget's frame must grow with it. */

import "./endpoint-form";
import "./tab-model-form";
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { failure, Part } from "../ui/part";
import { bringIntoSight } from "../ui/sight";
import { brain, type Lack, lacking, local } from "./brain";
import { builtInNeedsDownload, hasBuiltInModel } from "./built-in";
import { chooser, closeChooser, finishChoosing, pickWay, showWays } from "./chooser";
import { allowsOwnPython } from "./own-python";
import { PRESETS, type Preset } from "./presets";
import { pythonForm } from "./python-door";

const IN_BROWSER: Record<string, string> = {
  tab: "A small model in this tab",
  "built-in": "This browser's own model",
  python: "Your own Python",
};
const CURES: Record<Lack, string> = {
  way: "Choose a way first.",
  endpoint: "Type the endpoint's address, such as https://example.com/v1.",
  key: "Paste your key. It is asked for on each visit unless you tick Remember.",
  model: "Type the model's name, or press Test connection to list the names.",
  load: "Load the model first.",
  code: "Write your function, or open its file. It is asked for on each visit unless you tick Remember.",
};

const button = (preset: string, content: unknown) =>
  html`<button type="button" value=${preset} aria-current=${brain.preset === preset} @click=${() => pickWay(preset)}>${content}</button>`;

const way = (preset: string, name: unknown, cost: string) =>
  button(preset, html`<strong>${name}</strong> <span class="quiet">${cost}</span>`);

const presets = (...groups: Preset["group"][]) =>
  html`<div class="row">${Object.entries(PRESETS).map(([preset, { label, group }]) =>
    groups.includes(group) ? button(preset, label) : nothing,
  )}</div>`;

function ways() {
  const command = local.offers?.brain;
  const builtInSize = builtInNeedsDownload() ? "A download of several GB, once." : "Nothing to download.";
  return html`
    <p class="quiet">A hermit brings no AI model of its own. It borrows yours, which is also called its brain.</p>
    <h4>With no key or account</h4>
    <div class="ways">
      ${command ? way("command", `Your command: ${command.model}`, "Ready now. It runs on this computer.") : nothing}
      ${way("hand", "By hand", "Nothing to download. You copy each request into any chat app and paste its reply back. As good as that app.")}
      ${way("tab", IN_BROWSER.tab, "A download of about 500 MB, once. Private, but slow and often wrong.")}
      ${hasBuiltInModel() ? way("built-in", IN_BROWSER["built-in"], `${builtInSize} Private, and fair at short tasks.`) : nothing}
    </div>
    <h4>With a model server on this computer</h4>
    <p class="quiet">Free and private. You first install it and download a model, usually several GB.</p>
    ${presets("On this computer")}
    <h4>With a key for a hosted model</h4>
    <p class="quiet">Usually the best answers. The provider sees your task and bills you.</p>
    ${presets("Hosted", "Other")}
    ${allowsOwnPython ? ownCode() : nothing}`;
}

const ownCode = () => html`
  <h4>With your own code</h4>
  <p class="quiet">One function, <code>brain(prompt)</code>, for a gateway, a routing rule or an SDK.</p>
  <div class="row">${button("python", IN_BROWSER.python)}</div>`;

function form() {
  if (brain.preset in PRESETS) return html`<endpoint-form></endpoint-form>`;
  return brain.preset === "python" ? pythonForm() : html`<tab-model-form></tab-model-form>`;
}

function settings() {
  const { waiting, insists } = chooser.now ?? {};
  const lack = insists && lacking();
  return html`
    ${keyed(brain.preset, form())}
    ${lack ? failure(CURES[lack]) : nothing}
    <div class="row spread settled">
      <button type="button" class="confirm" @click=${finishChoosing}>${waiting ? "Go on with this model" : "Use this model"}</button>
      <button type="button" class="link" @click=${showWays}>Choose another way</button>
    </div>`;
}

class ModelChooser extends Part {
  private focusedFor?: object;

  override async updated() {
    const { now } = chooser;
    if (!now || now === this.focusedFor) return;
    this.focusedFor = now;
    await this.querySelector<Part>("endpoint-form")?.updateComplete;
    if (!document.hasFocus()) return;
    const field = now.insists && this.querySelector<HTMLElement>(`[data-asks=${lacking()}]`);
    (field || this.querySelector("h3"))?.focus({ preventScroll: true });
    bringIntoSight(this);
  }

  private onKey(event: KeyboardEvent) {
    if (event.key === "Escape") closeChooser();
    if (event.key !== "Enter" || !(event.target as Element).matches("input:not([type=file])")) return;
    event.preventDefault(); // or the hermit's form would be sent
    this.querySelector<HTMLElement>(".confirm")?.focus();
    finishChoosing();
  }

  override render() {
    if (!chooser.now) return nothing;
    const { shows, waiting } = chooser.now;
    const asks = waiting ? "First, choose who answers" : "Choose who answers";
    const title = shows === "ways" ? asks : (PRESETS[brain.preset]?.label ?? IN_BROWSER[brain.preset]);
    return html`<div @keydown=${this.onKey}>
      <div class="row spread">
        <h3 tabindex="-1">${title}</h3>
        <button type="button" class="link" @click=${closeChooser}>${waiting ? "Not now" : "Hide"}</button>
      </div>
      ${shows === "ways" ? ways() : settings()}
    </div>`;
  }
}

customElements.define("model-chooser", ModelChooser);
