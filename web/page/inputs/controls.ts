/** The control for an input that is typed or picked. What it shows is what Python is given. */

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { InputField } from "../../wearer";
import { asTyped } from "../form/inputs";
import { clipped, visible } from "../ui/format";
import { edit } from "../ui/part";
import type { Entries } from "./entries";

/** A field, and the id of its control. Its description and its problem have that id, with an ending. */
export interface Slot {
  entries: Entries;
  field: InputField;
  id: string;
}

const YES_OR_NO = new Map([
  ["true", "Yes"],
  ["false", "No"],
]);

export const describers = (id: string) => `${id}-about ${id}-problem`;
const isWrong = ({ entries, field }: Slot) => entries.problems.has(field.name);
const typing = ({ entries, field }: Slot) => edit(({ value }) => entries.set(field, value));
const picked = ({ entries, field }: Slot) => entries.text(field) || asTyped(field.default);
const isDay = (text: string) => text.length === 10 && new Date(text).toJSON()?.startsWith(text);

/** A box has no way to show "not said", nor a word that a link got wrong. */
export const isTickBox = (slot: Slot) =>
  slot.field.kind === "boolean" && slot.field.default !== null && YES_OR_NO.has(picked(slot));

function tickBox(slot: Slot) {
  const { entries, field, id } = slot;
  return html`<input id=${id} type="checkbox" aria-describedby=${describers(id)} .checked=${live(picked(slot) === "true")}
    @input=${edit(({ checked }) => entries.set(field, String(checked)))}>`;
}

function list(slot: Slot) {
  const { field, id } = slot;
  const now = picked(slot);
  const offered =
    field.kind === "boolean" ? YES_OR_NO : field.choices.map(asTyped).map((each) => [each, each] as const);
  const options = new Map(
    field.default === null ? [["", field.required ? "Choose…" : "Not given"], ...offered] : offered,
  );
  if (!options.has(now)) options.set(now, now);
  return html`<select id=${id} aria-required=${field.required} aria-invalid=${isWrong(slot)} aria-describedby=${describers(id)} @input=${typing(slot)}>
    ${[...options].map(([value, words]) => html`<option value=${value} .selected=${live(value === now)}>${visible(clipped(words, 200))}</option>`)}
  </select>`;
}

function box(slot: Slot) {
  const { entries, field, id } = slot;
  const usual = asTyped(field.default);
  const isMain = field.required && field === entries.fields.find(({ kind }) => kind === "text");
  return html`<textarea id=${id} class=${isMain ? "main" : field.kind} rows="2" placeholder=${usual || (field.kind === "json" ? "JSON" : nothing)}
    spellcheck=${field.kind === "text"} aria-required=${field.required} aria-invalid=${isWrong(slot)} aria-describedby=${describers(id)}
    .value=${live(entries.text(field) ?? usual)} @input=${typing(slot)}></textarea>`;
}

/** A number is typed as text, since a browser's own field would drop the £ and guess at a comma. */
function line(slot: Slot) {
  const { entries, field, id } = slot;
  const isDate = field.kind === "date";
  const text = entries.text(field) ?? (isDate ? asTyped(field.default) : "");
  const hasCalendar = isDate && (!text || isDay(text));
  // An iPhone's number pad has no minus sign.
  const mayBeNegative = (field.minimum ?? -Infinity) < 0;
  const keys = isDate || mayBeNegative ? nothing : field.kind === "integer" ? "numeric" : "decimal";
  const read = entries.readAs.get(field.name);
  const isNews = text.trim() && read && read !== text.trim() && Number(read) !== Number(text);
  return html`<div class="line">
    <input id=${id} type=${hasCalendar ? "date" : "text"} max=${hasCalendar ? "9999-12-31" : nothing} inputmode=${keys} enterkeyhint="next" autocomplete="off"
      placeholder=${asTyped(field.default) || nothing} aria-required=${field.required} aria-invalid=${isWrong(slot)} aria-describedby=${describers(id)}
      .value=${live(text)} @input=${typing(slot)}>
    ${isNews ? html`<span class="quiet">Read as ${read}</span>` : nothing}
  </div>`;
}

export function control(slot: Slot) {
  const { kind } = slot.field;
  if (isTickBox(slot)) return tickBox(slot);
  if (kind === "boolean" || kind === "choice") return list(slot);
  return kind === "text" || kind === "json" ? box(slot) : line(slot);
}
