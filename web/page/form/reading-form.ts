/** Overrules the guesses about one attached file. Each control starts at what the loader did. */

import { html, nothing } from "lit";
import type { FileReading, Table, TableReading } from "../../wearer";
import { changed } from "../ui/changes";
import { CHOICE_LABELS } from "../ui/choice-labels";
import { clipped } from "../ui/format";
import { edit } from "../ui/part";
import type { Settings } from "./settings";

const MOST_SHOWN = 60;
const ORDERS = { dmy: "Day, month, year", mdy: "Month, day, year", ymd: "Year, month, day" };
const MARKS = { ".": "Point: 1,234.5", ",": "Comma: 1.234,5" };
const TYPES = { text: "Text", number: "Number", date: "Date" };

const typed = (label: string, value: string, apply: (text: string) => unknown) =>
  html`<label>${label} <input type="text" spellcheck="false" .value=${value} @change=${edit((input) => apply(input.value.trim()))}></label>`;

const picked = (
  label: string,
  options: Record<string, string>,
  chosen: string | undefined,
  guess: string | undefined,
  apply: (value: never) => unknown,
) =>
  html`<label>${label} <select @change=${edit(({ value }) => apply((value || undefined) as never))}>
    <option value="" .selected=${!chosen}>${guess && !chosen ? `Guessed: ${guess}` : "Guess"}</option>
    ${Object.entries(options).map(([value, words]) => html`<option value=${value} .selected=${value === chosen}>${words}</option>`)}
  </select></label>`;

function tableForm(
  { reading: used, columns }: Table,
  given: TableReading,
  apply: (reading: TableReading) => unknown,
) {
  const set =
    <K extends keyof TableReading>(name: K) =>
    (value: TableReading[K]) =>
      apply({ ...given, [name]: value });
  // Python reads these as they were typed, and says what is wrong with them.
  const rows = (name: "header_row" | "leave_out") => [given[name] ?? used[name] ?? ""].flat().join(", ");
  // Another header gives the columns other names.
  const setHeader = (text: string) =>
    text === rows("header_row") ||
    apply({ ...given, types: undefined, header_row: (text || undefined) as never });
  return html`<div class="pair">
      ${typed(`${CHOICE_LABELS.header_row} (0 for none)`, rows("header_row"), setHeader)}
      ${typed(CHOICE_LABELS.leave_out, rows("leave_out"), (text) => set("leave_out")(text as never))}
      ${picked(CHOICE_LABELS.date_order, ORDERS, given.date_order, used.date_order && ORDERS[used.date_order], set("date_order"))}
      ${picked(CHOICE_LABELS.decimal_mark, MARKS, given.decimal_mark, used.decimal_mark && MARKS[used.decimal_mark], set("decimal_mark"))}
      ${columns
        .slice(0, MOST_SHOWN)
        .map(({ name, type }) =>
          picked(`Type of ${clipped(name, 40)}`, TYPES, given.types?.[name], type.toLowerCase(), (value) =>
            set("types")({ ...given.types, [name]: value }),
          ),
        )}
    </div>`;
}

export function readingForm(settings: Settings, file: File, position: number) {
  const given = settings.reading[position];
  const tables =
    settings.data.preview?.tables.filter(({ source }) => source === position).slice(0, MOST_SHOWN) ?? [];
  const apply = (reading: FileReading) => {
    // As JSON, which drops a choice that was taken back.
    settings.setReading(file, JSON.parse(JSON.stringify(reading)));
    changed();
  };
  const form = (table: Table) =>
    table.part
      ? html`<h4>${clipped(table.part, 80)}</h4>${tableForm(table, given.sheets?.[table.part] ?? {}, (sheet) => apply({ ...given, sheets: { ...given.sheets, [table.part]: sheet } }))}`
      : tableForm(table, given, apply);
  // A file that could not be read at all may only need its encoding.
  const encoding = given.encoding ?? (tables.length ? tables[0].encoding : "utf-8");
  return html`<details>
    <summary>Correct how ${clipped(file.name, 60)} is read${Object.keys(given).length ? " (corrected)" : ""}</summary>
    ${encoding ? typed(CHOICE_LABELS.encoding, encoding, (text) => apply({ ...given, encoding: text || undefined })) : nothing}
    ${tables.map(form)}
    ${Object.keys(given).length ? html`<button type="button" class="link" @click=${() => apply({})}>Go back to the guesses</button>` : nothing}
  </details>`;
}
