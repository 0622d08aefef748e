/** A run's named inputs as labelled values. Python has said that its task is their JSON. */

import { html } from "lit";
import type { InputField, Parts } from "../../wearer";
import { visible } from "../ui/format";
import { rawText } from "../ui/output-view";

type Shown = NonNullable<Parts["inputs"]>[number];

/** On one line, for a list of runs. */
export const taskInWords = ({ inputs, question }: Parts) =>
  inputs?.map(({ name, text }) => `${name}: ${text}`).join(", ") ?? question;

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value, null, 1));

const folded = (summary: string, whole: unknown, label: string) =>
  html`<details><summary>${visible(summary)}</summary>${rawText(visible(asText(whole)), `All of ${label}`, Infinity)}</details>`;

function shownValue({ name, text, document }: Shown, value: unknown) {
  if (document)
    return ([value].flat() as { name: unknown; text: unknown }[]).map((each) =>
      folded(asText(each.name), each.text, asText(each.name)),
    );
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return text.endsWith("…") && text !== value ? folded(text, value, name) : visible(text);
}

/** `fields` give the titles, once the card is at hand. */
export function inputsView({ inputs = [], question }: Parts, fields: InputField[] = []) {
  const values = new Map(Object.entries(JSON.parse(question)));
  const title = ({ name }: Shown) => fields.find((field) => field.name === name)?.title || name;
  const given = inputs.filter(({ name }) => values.get(name) !== "");
  return html`<dl class="values">${given.map(
    (input) => html`<dt>${visible(title(input))}</dt><dd>${shownValue(input, values.get(input.name))}</dd>`,
  )}</dl>`;
}
