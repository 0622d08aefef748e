/** What the loader guessed, in one box for each table. */

import { html } from "lit";
import { withCode } from "../ui/part";
import { CHOICE_LABELS } from "./reading-form";

/** The loader starts each warning with its file, and its table if it has one. */
const SUBJECT = /^(?:“[^”]*”: )?(Table “[^”]*”): |^(“[^”]*”): /;

/** The loader names a choice as the API does, and here it is a control. */
const withLabels = (text: string) =>
  text.replace(/`(\w+)`/g, (whole, name) =>
    Object.hasOwn(CHOICE_LABELS, name) ? `“${CHOICE_LABELS[name as keyof typeof CHOICE_LABELS]}”` : whole,
  );

export function dataWarnings(warnings: string[]) {
  const bySubject = new Map<string, string[]>();
  for (const text of warnings) {
    const [start = "", table, file] = SUBJECT.exec(text) ?? [];
    const subject = table ?? file ?? "Your files";
    bySubject.set(subject, [...(bySubject.get(subject) ?? []), text.slice(start.length)]);
  }
  return [...bySubject].map(
    ([subject, texts]) => html`<div class="note warn guesses"><strong>${subject}</strong>
      <ul>${texts.map((text) => html`<li>${withCode(withLabels(text))}</li>`)}</ul></div>`,
  );
}
