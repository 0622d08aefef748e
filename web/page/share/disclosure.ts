/** All that goes with a proof when it leaves this browser, in words. */

import { html } from "lit";
import { type Bundle, hasMarks, type SavedFile, type StepKind } from "../../wearer";
import { clipped, count, lengthOf, visible } from "../ui/format";

const listed = (names: string[]) => visible(clipped(names.join(", "), 120));

function contents(proof: Bundle, saved: SavedFile[]) {
  const { start, steps, evidence } = proof;
  const calls = (name: StepKind) => steps.filter((step) => step.import === name).length;
  const cites = (isNote: boolean) =>
    start.given?.filter(({ kind }) => (kind === "note") === isNote).length ?? 0;
  const files = listed(start.datasets.map(({ name }) => name));
  return [
    `the whole task, with the full text of any document that it was given (${lengthOf(start.args.join("\n"))})`,
    "the answer and its warnings, every prompt and reply, the hermit's own messages, and when it ran",
    calls("ask") && `your ${count(calls("ask"), "answer")} to the hermit's questions`,
    saved.length &&
      `${count(saved.length, "file")} that it saved, in full: ${listed(saved.map(({ name }) => name))}`,
    hasMarks(proof) && "its data and progress, and every version of any file that it saved",
    cites(true) && `the text of ${count(cites(true), "note")}`,
    cites(false) && "the tasks and answers of the earlier runs that it follows up, with their documents",
    calls("infer") && `${count(calls("infer"), "exchange")} with the model, and its name and address`,
    calls("http_get") &&
      `the address and text of ${count(calls("http_get"), "fetched page")}, even from behind a login`,
    files && `the name of ${files}, each query, and every row that the hermit read`,
    start.secret_hosts.length && `that you gave a secret for ${listed(start.secret_hosts)}`,
    steps.some(({ notes }) => notes.payment) && "what you paid, with receipts that can identify your wallet",
    evidence?.length && `all of the same for ${count(evidence.length, "earlier run")}`,
  ].filter(Boolean);
}

export const disclosure = (proof: Bundle, saved: SavedFile[]) => html`
  <p>Anyone who gets it can read all of this, and you cannot take it back:</p>
  <ul class="disclosed">${contents(proof, saved).map((item) => html`<li>${item}</li>`)}</ul>
  <p>It holds none of the keys or secrets that you gave the wearer, and none of a model's hidden reasoning.</p>`;
