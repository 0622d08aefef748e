/** A Python hermit's files. Python has already spelled out whatever would not show. */

import { html, nothing } from "lit";
import type { Source, SourceFile } from "../../wearer";
import { bytes, count } from "../ui/format";
import { edit, Part, warning } from "../ui/part";

const PAGE = 1000;
const LOOK = html`<span class="badge paused">Look closely</span>`;

class SourceReader extends Part {
  declare source: Source;
  /** How many lines of a file are drawn. One that is not here has not been opened. */
  private readonly drawn = new Map<SourceFile, number>();

  override connectedCallback() {
    super.connectedCallback();
    for (const file of this.source.files.slice(0, 12)) this.drawn.set(file, PAGE);
  }

  override render() {
    const { summary, files, hermit_module, dependencies, about_dependencies } = this.source;
    return html`
      <p class="quiet">${summary}</p>
      ${files.map((file) => this.file(file))}
      ${hermit_module ? this.file(hermit_module, "our hermit module, unchanged") : nothing}
      <h3>Dependencies</h3>
      <p class="quiet">${about_dependencies}</p>
      ${dependencies.map(
        ({ name, version, files }) => html`<details class="dependency">
          <summary><strong>${name} ${version}</strong> <span class="quiet">${count(files.length, "file")}</span>
            ${files.some(({ cautions }) => cautions.length) ? LOOK : nothing}</summary>
          ${files.map((file) => this.file(file))}
        </details>`,
      )}`;
  }

  private file(file: SourceFile, about = bytes(file.size)) {
    const drawn = this.drawn.get(file) ?? 0;
    const rest = file.lines.length - drawn;
    const draw = (lines: number) => edit(() => this.drawn.set(file, lines));
    return html`<details ?open=${drawn > 0} @toggle=${draw(drawn || PAGE)}>
      <summary><code>${file.path}</code> <span class="quiet">${about}</span>
        ${file.cautions.length ? LOOK : nothing}</summary>
      ${file.cautions.map(warning)}
      <div class="listing" role="group" tabindex="0" aria-label=${file.path}>
        ${file.lines.slice(0, drawn).map(([number, text]) => html`<div data-line=${number || ""}>${text}</div>`)}
      </div>
      ${
        drawn && rest > 0
          ? warning(html`${count(rest, "more line")} of this file.
            <button type="button" @click=${draw(drawn * 4)}>Show more</button>`)
          : nothing
      }
    </details>`;
  }
}

customElements.define("source-reader", SourceReader);
