import { html, nothing } from "lit";
import type { SavedFile } from "../../wearer";
import { count, visible } from "./format";

/** `where` says where the rows that are left out can be found. */
export function table(
  { columns, rows, left_out }: NonNullable<SavedFile["table"]>,
  label: string,
  where: string,
) {
  return html`<div class="scrolls" tabindex="0" role="group" aria-label=${label}><table>
      <tr>${columns.map((name) => html`<th>${visible(name)}</th>`)}</tr>
      ${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${visible(cell)}</td>`)}</tr>`)}
    </table></div>
    ${left_out ? html`<p class="quiet">And ${count(left_out, "more row")}, ${where}.</p>` : nothing}`;
}
