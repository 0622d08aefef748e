/** What the loader guessed, in one box for each table. */

import { html } from "lit";
import type { Preview } from "../../wearer";
import { CHOICE_LABELS } from "../ui/choice-labels";
import { clipped, visible } from "../ui/format";

type Finding = Preview["findings"][number];

const named = (name: string) => `“${visible(clipped(name, 120))}”`;

const subjectOf = ({ table, file }: Finding) => (table ? `Table ${named(table)}` : named(file));

function item({ text, advice, choice, column }: Finding) {
  const label =
    choice === "types" ? `Type of ${visible(clipped(column, 40))}` : choice && CHOICE_LABELS[choice];
  return html`<li>${text} ${advice.replace("{}", () => `“${label}”`)}</li>`;
}

export const dataWarnings = (findings: Finding[]) =>
  [...new Set(findings.map(subjectOf))].map(
    (subject) => html`<div class="note warn guesses"><strong>${subject}</strong>
      <ul>${findings.filter((each) => subjectOf(each) === subject).map(item)}</ul></div>`,
  );
