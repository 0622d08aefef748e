/** The questions that a run has asked, with their answers, and then the one that waits. */

import "./answer-form";
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { count } from "../ui/format";
import { edit, Part } from "../ui/part";
import { changeAnswer } from "./actions";
import type { Run } from "./run";
import { answerBubble, hermitsWords, questionBubble } from "./speech";
import type { Turn } from "./turns";

const PAGE = 50;

class Conversation extends Part {
  static override properties = { turns: {}, rest: {} };
  declare run: Run;
  declare turns: Turn[];
  /** What was printed before the question that waits. */
  declare rest: string;
  private shown = PAGE;

  override render() {
    const { run, turns, rest } = this;
    const { question, files } = run;
    const hidden = Math.max(0, turns.length - this.shown);
    const earlier = edit(() => Object.assign(this, { shown: this.shown + PAGE }));
    return html`
      ${hidden ? html`<button class="link" @click=${earlier}>Show earlier (${count(hidden, "question")})</button>` : nothing}
      ${repeat(
        turns.slice(hidden),
        ({ step }) => step.hash,
        (turn) => this.turn(turn),
      )}
      ${question ? guard([rest, files], () => hermitsWords(rest, files)) : nothing}
      ${question ? keyed(question.step, html`<answer-form .run=${run}></answer-form>`) : nothing}`;
  }

  private turn({ step, printed, question }: Turn) {
    const { run } = this;
    const change = html`<p class="change"><button class="link" title="Starts a new run that asks this again"
      aria-label="Change the answer at step ${step.n}" @click=${() => changeAnswer(run, step.n)}>Change</button></p>`;
    return html`
      ${guard([printed, run.files], () => html`${hermitsWords(printed, run.files)}${questionBubble(question, run.files)}`)}
      ${answerBubble(step.reply)}
      ${run.canRewind || (run.kind === "own" && run.attempt && run.terms) ? change : nothing}`;
  }
}

customElements.define("run-conversation", Conversation);
