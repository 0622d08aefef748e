import { html, nothing } from "lit";
import { lacks, setting } from "../../wearer";
import { changed, changedSoon } from "../ui/changes";
import { bytes } from "../ui/format";
import { edit, failure, filePicker, Part, warning } from "../ui/part";
import { brain, lacking, loadedBrains } from "./brain";
import { builtInNeedsDownload, checkBuiltIn, hasBuiltInModel, loadBuiltIn } from "./built-in";
import { chooser, finishChoosing } from "./chooser";

// Apache-licensed, trained to call tools, and small enough for the one thread that a static site gets.
const DEFAULT_MODEL =
  "https://huggingface.co/Qwen/Qwen2.5-0.5B-Instruct-GGUF/resolve/main/qwen2.5-0.5b-instruct-q4_k_m.gguf";
const address = setting("gguf", DEFAULT_MODEL);
const inTab = () => import("./in-tab").catch(lacks("model's engine"));
checkBuiltIn().then(() => hasBuiltInModel() && changed());

/** Outside the element, since a download goes on while the chooser is hidden. */
const loading: { busy?: { doing: string; fraction?: number }; problem?: string; unkept?: boolean } = {};

class TabModelForm extends Part {
  private measured?: { size: number; cached: boolean };

  private async attempt(doing: string, work: () => Promise<unknown>) {
    const { preset } = brain;
    Object.assign(loading, { busy: { doing }, problem: undefined });
    changed();
    await work().catch((error) => Object.assign(loading, { problem: String(error.message ?? error) }));
    loading.busy = undefined;
    if (brain.preset === preset && chooser.now?.waiting && !loading.problem && !lacking()) finishChoosing();
    changed();
  }

  private progress(doing: string, fraction?: number) {
    loading.busy = { doing, fraction };
    changedSoon();
  }

  private measure() {
    return this.attempt("Asking for its size", async () => {
      this.measured = await (await inTab()).measure(address.get());
    });
  }

  private load(file?: File) {
    return this.attempt("Loading the model", async () => {
      const { fetchModel, loadModel } = await inTab();
      const report = (loaded: number, total: number) =>
        this.progress(`Downloading: ${bytes(loaded)} of ${bytes(total)}`, loaded / total);
      const { blob, kept } = file ? { blob: file, kept: true } : await fetchModel(address.get(), report);
      loading.unkept = !kept;
      this.progress("Loading the model");
      loadedBrains.tab = undefined;
      loadedBrains.tab = await loadModel(
        blob,
        file?.name ?? String(new URL(address.get()).pathname.split("/").pop()),
      );
      this.measured = undefined;
    });
  }

  private loadBuiltIn() {
    return this.attempt("Starting the browser's model", async () => {
      loadedBrains["built-in"] = await loadBuiltIn((fraction) =>
        this.progress("The browser is downloading its model", fraction),
      );
    });
  }

  override render() {
    const ready = loadedBrains[brain.preset];
    const builtIn = html`${builtInNeedsDownload() ? html`<p class="quiet">The browser will first download its model, which takes several GB.</p>` : nothing}
      <button type="button" @click=${this.loadBuiltIn}>Start it</button>`;
    const { busy } = loading;
    const bar =
      busy?.fraction === undefined
        ? html`<progress aria-label="The model"></progress>`
        : html`<progress aria-label="The model" .value=${busy.fraction}></progress>`;
    return html`
      ${busy ? html`<div class="progress">${bar}<span>${busy.doing}</span></div>` : brain.preset === "tab" ? this.gguf() : ready ? nothing : builtIn}
      ${loading.problem ? failure(loading.problem) : nothing}
      ${ready && !busy ? html`<p class="note" role="status">Ready: ${ready.label}.</p>` : nothing}
      ${loading.unkept ? warning("This browser's storage is blocked or full, so the model will be downloaded again next time.") : nothing}`;
  }

  private gguf() {
    const { measured } = this;
    const size = measured?.size ? bytes(measured.size) : "a file of unknown size";
    const forget = () =>
      this.attempt(
        "Removing",
        async () => Object.assign(this, { measured: undefined }) && (await inTab()).emptyCache(),
      );
    const setAddress = edit(({ value }) => {
      address.set(value.trim());
      this.measured = undefined;
    });
    return html`
      <p class="quiet">Nothing leaves your browser, but a model this small is slow and often wrong. It comes as one GGUF file, and you see its size before the download.</p>
      <label>GGUF address <input type="text" spellcheck="false" .value=${address.get()} @input=${setAddress}></label>
      <div class="row">
        ${measured ? html`<button type="button" @click=${() => this.load()}>${measured.cached ? `Load ${size} from the cache` : `Download ${size} and load it`}</button>` : html`<button type="button" @click=${this.measure}>Check its size</button>`}
        ${measured?.cached ? html`<button type="button" class="link" @click=${forget}>Empty the cache</button>` : nothing}
        ${filePicker("or choose a .gguf file", ".gguf", ([file]) => this.load(file))}
      </div>`;
  }
}

customElements.define("tab-model-form", TabModelForm);
