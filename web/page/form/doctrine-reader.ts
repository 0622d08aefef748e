import { html, nothing } from "lit";
import { doctrine, lacks, type Naming, type Passage, problemOf, type Source, source } from "../../wearer";
import { count, visible } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { edit, failure, Part, warning } from "../ui/part";

const PAGE = 50;
const MOST_CHARACTERS = 50_000;

class DoctrineReader extends Part {
  naming?: Naming;
  python = false;
  private source?: Source;
  private passages?: Passage[];
  private problem?: string;
  private requested = false;
  private words = "";
  private withRuntime = false;
  private shown = PAGE;

  private async load() {
    if (this.requested) return;
    this.requested = true;
    try {
      if (this.python)
        [this.source] = await Promise.all([
          source({ ...this.naming }),
          import("./source-reader").catch(lacks("source's reader")),
        ]);
      if (this.source?.runtime !== "recognised") this.passages = await doctrine({ ...this.naming });
    } catch (error) {
      this.problem = problemOf(error).message;
    }
    this.requestUpdate();
  }

  override render() {
    const strings = this.passages ? this.reader(this.passages) : loadProgress("Reading the shell");
    const body =
      this.source?.runtime === "recognised"
        ? html`<source-reader .source=${this.source}></source-reader>`
        : html`${this.source ? warning(this.source.summary) : nothing}${strings}`;
    return html`<details @toggle=${this.load}>
      <summary>Read its ${this.python ? "source" : "instructions"} (its doctrine)</summary>
      ${this.problem ? failure(this.problem) : body}
    </details>`;
  }

  private reader(passages: Passage[]) {
    const words = this.words.toLowerCase();
    const matching = passages.filter(({ text }) => !words || text.toLowerCase().includes(words));
    const listed = matching.filter(({ runtime }) => this.withRuntime || !runtime);
    const folded = matching.filter(({ runtime }) => runtime).length;
    const more = () => Object.assign(this, { shown: this.shown + PAGE });
    return html`
      <p class="quiet">The prose stored in the hermit's file, which is called its shell. Text that it builds while running shows only on the timeline.</p>
      <input type="search" aria-label="Search the doctrine" placeholder="Search"
        @keydown=${(event: KeyboardEvent) => event.key === "Enter" && event.preventDefault()}
        @input=${edit(({ value }) => Object.assign(this, { words: value, shown: PAGE }))}>
      <label class="check"><input type="checkbox" @change=${edit(({ checked }) => Object.assign(this, { withRuntime: checked }))}>
        Include ${count(folded, "string")} from its language's runtime</label>
      <ul class="passages" tabindex="0" aria-label="Passages">
        ${listed.slice(0, this.shown).map(({ text }) => html`<li>${this.marked(text, words)}</li>`)}
        ${listed.length ? nothing : html`<li class="quiet">Nothing here.</li>`}
      </ul>
      ${listed.length > this.shown ? html`<button type="button" @click=${edit(more)}>Show more</button>` : nothing}`;
  }

  private marked(text: string, words: string) {
    const at = words ? text.toLowerCase().indexOf(words) : 0;
    const from = at > MOST_CHARACTERS ? at - 200 : 0;
    const end = at + words.length;
    const rest = text.length - end - MOST_CHARACTERS;
    const match = words ? html`<mark>${visible(text.slice(at, end))}</mark>` : nothing;
    const tail = rest > 0 ? `… (${count(rest, "more character")}; search reaches them)` : "";
    return html`${visible(text.slice(from, at))}${match}${visible(text.slice(end, end + MOST_CHARACTERS))}${tail}`;
  }
}

customElements.define("doctrine-reader", DoctrineReader);
