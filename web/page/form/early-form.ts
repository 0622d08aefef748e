/** A hermit's name and form while it is being checked. The task can be typed, and nothing can be started. */

import { html, type LitElement, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Glimpse } from "../app/glimpse";
import { clipped, visible } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { edit } from "../ui/part";
import { shellMark } from "../ui/shell-mark";
import type { Draft } from "./draft";

const MOST_INPUTS = 4;
const text = (value: unknown) => (typeof value === "string" ? value : "");

/** As the real form will word it, so that no label changes under the reader. */
const asTitle = (name: string) =>
  name
    .replaceAll("_", " ")
    .trim()
    .replace(/^./, (first) => first.toUpperCase());

/** Only their titles, as it takes Python to say what each input is. */
function waitingInputs(inputs: [string, { title?: unknown } | null][]) {
  return html`<div class="row spread"><span class="title">Inputs</span></div>
    ${inputs.map(([name, input]) => html`<p>${visible(clipped(text(input?.title) || asTitle(name), 200))}<span class="awaited"></span></p>`)}`;
}

const taskBox = (draft: Draft) =>
  html`<div class="row spread"><label class="title" for="task">Task</label></div>
    <textarea id="task" rows="3" .value=${live(draft.task)} @input=${edit(({ value }) => draft.type(value))}></textarea>`;

export function earlyForm(draft: Draft, { id, skill, content_hash, inputs }: Glimpse) {
  const named = Object.entries<never>(Object(Object(inputs).properties)).slice(0, MOST_INPUTS);
  const hash = text(content_hash);
  return html`<section class="panel early" aria-labelledby="early-name">
    <header class="hermit">
      ${/^[0-9a-f]{64}$/.test(hash) ? shellMark(hash) : nothing}
      <div><h2 id="early-name">${clipped(id, 100)}</h2></div>
      <span class="badge checking">Being checked</span>
    </header>
    <p class="skill">${clipped(text(skill), 2000)}</p>
    ${named.length ? waitingInputs(named) : taskBox(draft)}
    ${loadProgress("Verifying the hermit")}
  </section>`;
}

/** Call it before `app` draws. If that replaces the early form, whoever is typing goes on in the real one. */
export async function keepCaret(app: LitElement) {
  const box = document.activeElement;
  if (!(box instanceof HTMLTextAreaElement && box.closest(".early"))) return;
  const { selectionStart, selectionEnd } = box;
  await app.updateComplete;
  if (box.isConnected) return;
  for (const part of ["consent-sheet", "task-field"])
    await app.querySelector<LitElement>(part)?.updateComplete;
  const next = app.querySelector<HTMLTextAreaElement>("textarea#task");
  next?.focus({ preventScroll: true });
  next?.setSelectionRange(selectionStart, selectionEnd);
}
