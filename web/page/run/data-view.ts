/** A hermit's result for programs, drawn for people. */

import { html } from "lit";
import { visible } from "../ui/format";
import { rawText } from "../ui/output-view";

const [MOST_DRAWN, DEEPEST] = [30_000, 5];

function drawn(value: unknown, depth: number): unknown {
  if (typeof value === "string") return visible(value);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return String(value);
  if (!value || !Object.keys(value).length) return "None";
  if (depth === DEEPEST) return visible(JSON.stringify(value));
  if (Array.isArray(value))
    return html`<ul>${value.map((item) => html`<li>${drawn(item, depth + 1)}</li>`)}</ul>`;
  return html`<dl class="values">${Object.entries(value).map(
    ([name, item]) => html`<dt>${visible(name)}</dt><dd>${drawn(item, depth + 1)}</dd>`,
  )}</dl>`;
}

export function dataView(data: unknown) {
  const json = JSON.stringify(data);
  return html`<div class="data">${json.length > MOST_DRAWN ? rawText(visible(json), "Its result", Infinity) : drawn(data, 0)}</div>`;
}
