import { html, nothing } from "lit";
import type { Table } from "../../wearer";
import { changed } from "../ui/changes";
import { bytes, clipped, count } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { onFirstUse } from "../ui/on-first-use";
import { failure, filePicker } from "../ui/part";
import { dataWarnings } from "./data-warnings";
import type { OpenDraft } from "./draft";

const MOST_COLUMNS = 60;
const MOST_TABLES = 50;

let readingForm: typeof import("./reading-form").readingForm | undefined;

async function loadReadingForm() {
  ({ readingForm } = await import("./reading-form"));
  changed();
}

const readingDoor = onFirstUse("form for corrections", loadReadingForm, nothing, () => nothing);

function tablePreview({ name, rows, columns, first_rows }: Table, position: number) {
  const cell = (value: string | null) => html`<td>${value ?? html`<span class="quiet">null</span>`}</td>`;
  const head = ({ name, type }: Table["columns"][number]) =>
    html`<th>${clipped(name, 60)}<br><span class="quiet">${clipped(type, 20).toLowerCase()}</span></th>`;
  return html`<details ?open=${position === 0}>
    <summary><code>${clipped(name, 80)}</code>: ${count(rows, "row")}, ${count(columns.length, "column")}</summary>
    <div class="scrolls" tabindex="0" role="region" aria-label="First rows of table ${position + 1}"><table>
      <thead><tr>${columns.slice(0, MOST_COLUMNS).map(head)}</tr></thead>
      <tbody>${first_rows.map((row) => html`<tr>${row.slice(0, MOST_COLUMNS).map(cell)}</tr>`)}</tbody>
    </table></div>
  </details>`;
}

export function dataGrants({ sheet: { example_dataset: sample }, settings }: OpenDraft) {
  const { data } = settings;
  const { files, preview, problem } = data;
  const fileRow = (file: File) => html`<div class="row spread">
    <span>${file.name} <span class="quiet">${bytes(file.size)}</span></span>
    <button type="button" class="link" aria-label="Remove ${file.name}" @click=${() => data.remove(file)}>Remove</button>
  </div>`;
  return html`<legend>Your data</legend>
    <div class="row spread">
      <span>${filePicker("Attach files", "", (picked) => data.add(picked))} <span class="quiet">CSV, TSV, JSON, xlsx, xls or SQLite</span></span>
      ${sample ? html`<button type="button" class="link" @click=${() => data.addSample(sample)}>Use its sample</button>` : nothing}
    </div>
    ${files.map(fileRow)}
    ${data.isLoading ? loadProgress("Reading your files") : nothing}
    ${problem ? failure(problem) : nothing}
    <div aria-busy=${data.isLoading} ?hidden=${Boolean(problem)}>
      ${preview?.tables.slice(0, MOST_TABLES).map(tablePreview)}
      ${dataWarnings(preview?.findings ?? [])}
    </div>
    ${files.length ? readingDoor() : nothing}
    ${files.map((file, position) => readingForm?.(settings, file, position))}`;
}
