import "./sign-in";
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import {
  type Connection,
  type Endpoint,
  originOf,
  problemOf,
  testConnection,
  withScheme,
} from "../../wearer";
import { loadProgress } from "../ui/load-progress";
import { edit, failure, Part } from "../ui/part";
import { brain, chosenEndpoint, setBrain } from "./brain";
import { hadKey, isRemembered, keyFor, setKey } from "./keys";
import { DIALECTS, PRESETS } from "./presets";

class EndpointForm extends Part {
  private models: { url: string; names: string[] } = { url: "", names: [] };
  /** The outcome is shown only while the form still says what was tested. */
  private tested?: { settings: string; outcome?: Pick<Connection, "problem" | "models">; thought: boolean };

  private testing?: AbortController;
  private isUnkept = false;

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.testing?.abort();
  }

  private keep(key: string, remember?: boolean) {
    this.isUnkept = !setKey(brain.url, key, remember);
  }

  private async test(think: boolean) {
    const endpoint = chosenEndpoint();
    const tested: typeof this.tested = { settings: JSON.stringify(endpoint), thought: think };
    this.testing?.abort();
    this.testing = new AbortController();
    const { signal } = this.testing;
    this.tested = tested;
    this.requestUpdate();
    tested.outcome = await testConnection(endpoint, { think, signal }).catch((error) => ({
      problem: problemOf(error),
      models: [],
    }));
    if (signal.aborted) return;
    this.models = { url: endpoint.url, names: tested.outcome.models };
    if (this.isCurrent() && !brain.model && tested.outcome.models.length === 1) {
      setBrain({ model: tested.outcome.models[0] });
      tested.settings = JSON.stringify(chosenEndpoint());
      // Someone about to type the name then replaces it, and does not add to it.
      await this.updateComplete;
      this.querySelector<HTMLInputElement>("[list=models]:focus")?.select();
    }
    this.requestUpdate();
  }

  private cancel() {
    this.testing?.abort();
    this.tested = undefined;
    this.querySelector<HTMLElement>(".with-button button")?.focus();
    this.requestUpdate();
  }

  private isCurrent() {
    return this.tested?.settings === JSON.stringify(chosenEndpoint());
  }

  override render() {
    const { url, model, preset, kind } = brain;
    const names = this.models.url === withScheme(url) ? this.models.names : [];
    const listModels = () => !model && originOf(url) && !this.isCurrent() && this.test(false);
    return html`
      <p class="quiet">The endpoint is the address that your task is sent to. ${PRESETS[preset]?.hint}</p>
      <div class="pair roomy">
      <label>Endpoint <input type="text" data-asks="endpoint" spellcheck="false" autocapitalize="off" placeholder="https://…/v1"
        .value=${url} @input=${edit(({ value }) => setBrain({ url: value }))}></label>
      ${preset === "custom" || preset === "azure" ? this.dialect(kind) : nothing}
      <label>API key <span class="quiet">${PRESETS[preset]?.group === "Hosted" ? "" : "if it needs one; "}sent only to ${originOf(url) ?? "the endpoint"}</span>
        <input type="password" data-asks="key" autocomplete="off" .value=${live(keyFor(url))} ?disabled=${!originOf(url)}
          @input=${edit(({ value }) => this.keep(value))}></label>
      ${kind === "anthropic" && preset !== "azure" ? this.workspace() : nothing}
      </div>
      <label class="check"><input type="checkbox" .checked=${live(isRemembered(url))}
        @change=${edit(({ checked }) => this.keep(keyFor(url), checked))}> Remember this key in this browser</label>
      ${hadKey(url) && !keyFor(url) && PRESETS[preset]?.group !== "Hosted" ? html`<button type="button" class="link" @click=${edit(() => this.keep(""))}>It needs no key</button>` : nothing}
      ${this.isUnkept ? failure("This browser's storage is blocked or full, so the key cannot be remembered. It works until you leave this page.") : nothing}
      ${preset === "openrouter" ? html`<sign-in></sign-in>` : nothing}
      <div class="with-button">
        <label>Model <input type="text" data-asks="model" list="models" spellcheck="false" autocapitalize="off"
          .value=${model} @focus=${listModels} @input=${edit(({ value }) => setBrain({ model: value }))}></label>
        <button type="button" @click=${() => this.test(Boolean(model.trim()))}>Test connection</button>
      </div>
      <datalist id="models">${names.slice(0, 1000).map((name) => html`<option value=${name}></option>`)}</datalist>
      ${this.outcome()}`;
  }

  private dialect(kind: string) {
    return html`<label>API <select @change=${edit(({ value }) => setBrain({ kind: value as Endpoint["kind"] }))}>
      ${Object.entries(DIALECTS).map(([name, label]) => html`<option value=${name} .selected=${name === kind}>${label}</option>`)}
    </select></label>`;
  }

  private workspace() {
    return html`<label>Workspace <span class="quiet">if the key can act in several</span>
      <input type="text" spellcheck="false" autocapitalize="off" placeholder="wrkspc_…"
        .value=${brain.workspace ?? ""} @input=${edit(({ value }) => setBrain({ workspace: value }))}></label>`;
  }

  private outcome() {
    if (!this.tested || !this.isCurrent()) return nothing;
    const { outcome, thought } = this.tested;
    if (!outcome)
      return html`<div class="row spread testing">${loadProgress("Asking the endpoint")}
        <button type="button" @click=${this.cancel}>Cancel</button></div>`;
    if (outcome.problem) return failure(outcome.problem.message);
    const listed = `Connected. It lists ${outcome.models.length === 1 ? "one model" : `${outcome.models.length} models: choose one`}.`;
    return html`<p class="note" role="status">${thought ? "Connected, and the model answered." : listed}</p>`;
  }
}

customElements.define("endpoint-form", EndpointForm);
