/** A request and its reply as Python explains them. */

import { html, nothing } from "lit";
import { type Explained, explainStep, type Piece, type Step } from "../../wearer";
import { visible } from "../ui/format";
import { table } from "../ui/table";
import { type Asked, exchangeOf } from "./replies";
import type { Run } from "./run";

const explained = new WeakMap<object, Promise<Explained | null>>();

/** For a step, or a prompt that awaits its reply. Null if it cannot be read, so that its raw text is shown. */
export function explain(run: Run, key: object, step: Asked, n: number) {
  if (!explained.has(key)) {
    const isPrompt = (each: Pick<Step, "import">) => each.import === "infer";
    const before =
      isPrompt(step) &&
      run.steps
        .slice(0, n - 1)
        .filter(isPrompt)
        .pop();
    const words = explainStep(exchangeOf(run, step), before ? exchangeOf(run, before) : null);
    explained.set(
      key,
      words.catch(() => null),
    );
  }
  return explained.get(key) as Promise<Explained | null>;
}

export function piece({ title, text, table: rows, folded }: Piece) {
  const body = html`${rows ? table(rows, "Rows", "in the raw text") : nothing}${text ? html`<p class="words">${visible(text)}</p>` : nothing}`;
  return folded
    ? html`<details><summary>${visible(title)}</summary>${body}</details>`
    : html`<h4>${visible(title)}</h4>${body}`;
}

export function newInRequest({ request, repeats }: Explained) {
  const rest = request.length ? "The rest repeats the prompt before." : "It only repeats the prompt before.";
  return html`${request.map(piece)}${repeats ? html`<p class="quiet">${rest}</p>` : nothing}`;
}
