import { missingPart } from "../../wearer";
import "./copy-button";
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import type { SavedFile } from "../../wearer";
import { edit, Part } from "./part";
import { saveAs } from "./save";

// Past these sizes, drawing would hold up the page. Copy and Download always give everything.
const MARKDOWN_BY_DEFAULT = 30_000;
const MOST_DRAWN = 500_000;
const BLOCK = 4000;

let renderMarkdown: ((text: string, files?: SavedFile[]) => Node) | undefined;

export const suitsMarkdown = (text: string) => text.length <= MARKDOWN_BY_DEFAULT && !/^\s*[{[]/.test(text);

/** Text in blocks that the browser lays out only when they scroll into view. */
export function rawText(text: string, label: string, most = MOST_DRAWN) {
  const blocks = [];
  // Moving on in big strides keeps the blocks, and so their nodes, the same while text streams in.
  const skipped = text.length > most ? text.length - (text.length % (MOST_DRAWN / 5)) - MOST_DRAWN / 5 : 0;
  for (let at = skipped; at < text.length; ) {
    const newline = text.slice(at + BLOCK, at + 2 * BLOCK).indexOf("\n");
    // A very long line is broken too, but not inside a surrogate pair.
    const cut = at + (newline < 0 ? 2 * BLOCK : BLOCK + newline + 1);
    const end = cut + Number((text.codePointAt(cut - 1) ?? 0) > 0xffff);
    blocks.push(html`<span>${text.slice(at, end)}</span>`);
    at = end;
  }
  return html`${skipped ? html`<p class="quiet">This is long, so only its end is shown.</p>` : nothing}
    <pre class="raw" tabindex="0" role="region" aria-label=${label}>${blocks}</pre>`;
}

class OutputView extends Part {
  static override properties = { text: {}, rest: {}, files: {}, isPreview: {} };
  declare text: string;
  /** Its end, where a conversation above has shown what came before. */
  declare rest?: string;
  declare files?: SavedFile[];
  /** A copy would not say that it is unchecked. */
  declare isPreview?: boolean;
  private chosen?: "Markdown" | "Raw";

  override async firstUpdated() {
    // Without it, the output shows as plain text.
    renderMarkdown = (await import("./markdown").catch(() => void missingPart("Markdown")))?.renderMarkdown;
    this.requestUpdate();
  }

  override render() {
    const { text, rest = text, files } = this;
    const usual = suitsMarkdown(rest) ? "Markdown" : "Raw";
    const form = text.length > MOST_DRAWN ? "Raw" : (this.chosen ?? usual);
    const toggle = (name: "Markdown" | "Raw") =>
      html`<button aria-pressed=${form === name} ?disabled=${text.length > MOST_DRAWN}
        @click=${edit(() => Object.assign(this, { chosen: name }))}>${name}</button>`;
    const draw = () =>
      form === "Markdown" && renderMarkdown
        ? html`<div class="prose">${renderMarkdown(rest, files)}</div>`
        : rawText(this.chosen ? text : rest, "Output");
    const tools = html`
      <div class="row tools">
        <div class="segments" role="group" aria-label="Show the output as">${toggle("Markdown")}${toggle("Raw")}</div>
        <copy-button .text=${text}></copy-button>
        <button @click=${() => saveAs(form === "Raw" ? "output.txt" : "output.md", text)}>Download</button>
      </div>`;
    return html`<div class="output">${guard([text, rest, files, form, this.chosen, renderMarkdown], draw)}</div>
      ${this.isPreview ? nothing : tools}`;
  }
}

customElements.define("output-view", OutputView);
