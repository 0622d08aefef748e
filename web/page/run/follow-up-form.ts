/** The box under an answer, for a question about it. */

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { clipped, count } from "../ui/format";
import { edit, filePicker, submit } from "../ui/part";
import { unsent } from "../ui/unsent";
import { followUp } from "./actions";
import type { Run } from "./run";

function sendOnControlEnter({ key, ctrlKey, metaKey, target }: KeyboardEvent) {
  if (key === "Enter" && (ctrlKey || metaKey)) (target as HTMLTextAreaElement).form?.requestSubmit();
}

export function followUpForm(run: Run) {
  const { draft, proof } = run;
  if (run.status !== "done" || run.kind !== "own" || !proof) return nothing;
  if (!draft.isOpen() || !draft.sheet.takes_follow_ups) return nothing;
  const name = `follow-up:${proof.fingerprint}`;
  const question = unsent.get<string>(name) ?? "";
  const { data } = draft.settings;
  const gone = data.files.length ? "" : proof.start.datasets.map(({ name }) => clipped(name, 60)).join(", ");
  const send = () =>
    gone || !question.trim()
      ? document.querySelector<HTMLElement>(gone ? ".follow-up [type=file]" : "#follow-up")?.focus()
      : followUp(run, question, () => unsent.delete(name));
  return html`<form class="follow-up" @submit=${submit(send)}>
    <label class="title" for="follow-up">Ask about this answer</label>
    <textarea id="follow-up" rows="2" required .value=${live(question)} @keydown=${sendOnControlEnter}
      @input=${edit(({ value }) => unsent.set(name, value))}></textarea>
    ${gone ? html`<p class="note warn row spread"><span>This run read ${gone}, and the page keeps no files.</span>${filePicker("Attach the data again", "", (files) => data.add(files))}</p>` : nothing}
    <div class="row">
      <button aria-disabled=${Boolean(gone)}>Follow up</button>
      <span class="quiet">It also gets the question and answer above${draft.notes.length ? `, and ${count(draft.notes.length, "ticked note")}` : ""}.</span>
    </div>
  </form>`;
}
