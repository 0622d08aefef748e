/** The question that waits, and the wearer's means to answer it. */

import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import type { HermitQuestion } from "../../wearer";
import { mayTakeFocus } from "../ui/focus";
import { visible } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { edit, failure, Part, submit } from "../ui/part";
import { unsent } from "../ui/unsent";
import { answer } from "./actions";
import type { Run } from "./run";
import { questionBubble } from "./speech";

/** A longer question is to be read from its top, so the focus goes there. */
const SHORT = 300;

function sendOnEnter(event: KeyboardEvent) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  // A key that is held down would answer the next question too.
  if (!event.repeat) (event.target as HTMLTextAreaElement).form?.requestSubmit();
}

class AnswerForm extends Part {
  declare run: Run;
  private text?: string;

  /** The focus is not taken from another field. */
  override firstUpdated() {
    if (!mayTakeFocus() || document.activeElement?.matches("input, textarea, select")) return;
    const box = (this.run.question?.text.length ?? 0) <= SHORT && this.querySelector("textarea");
    (box || this.querySelector<HTMLElement>(".speech"))?.focus({ preventScroll: window !== top });
  }

  private send(text: string) {
    if (this.run.takesAnswer) answer(this.run, text);
  }

  override render() {
    const { question, files, draft, isElsewhere } = this.run;
    if (!question) return nothing;
    return html`
      <div id="waiting">${guard([question.text, files], () => questionBubble(question.text, files))}</div>
      ${isElsewhere ? nothing : question.choices.length ? this.choices(question) : this.box(question)}
      ${question.problem ? failure(question.problem) : nothing}
      ${draft.busy ? loadProgress("Verifying the hermit") : nothing}`;
  }

  private choices({ choices }: HermitQuestion) {
    return html`<div class="choices" role="group" aria-label="Your answer" aria-describedby="waiting">${choices.map(
      (choice) =>
        html`<button aria-disabled=${!this.run.takesAnswer} @click=${() => this.send(choice)}>${visible(choice) || "(blank)"}</button>`,
    )}</div>`;
  }

  private box({ problem }: HermitQuestion) {
    const { unsentAnswer, takesAnswer } = this.run;
    this.text ??= unsent.get<string>(unsentAnswer) ?? "";
    const type = edit(({ value }) => {
      this.text = value;
      if (!problem) unsent.set(unsentAnswer, value); // what was refused may be a key, so it is not stored
    });
    return html`<form @submit=${submit(() => this.send(this.text ?? ""))}>
      <textarea rows="1" aria-label="Your answer" aria-describedby="waiting" placeholder="Your answer" enterkeyhint="send"
        .value=${live(this.text)} @input=${type} @keydown=${sendOnEnter}></textarea>
      <button class="primary" aria-disabled=${!takesAnswer}>Answer</button>
      <p class="quiet">This goes to the hermit, and into the proof. Never give it a key or a password.</p>
    </form>`;
  }
}

customElements.define("answer-form", AnswerForm);
