/** A run as a conversation: its own question, then the answer, then the steps. */

import "./run-timeline";
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { mayTakeFocus } from "../ui/focus";
import { clipped, lengthOf, visible } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { loadConversation, loadHandedBack } from "../ui/on-first-use";
import { rawText } from "../ui/output-view";
import { Part, warning } from "../ui/part";
import { answerWarnings } from "./answer-warnings";
import { approvalQuestion } from "./approval-question";
import { followUpForm } from "./follow-up-form";
import { handReply } from "./hand-reply";
import { inputsView } from "./inputs-view";
import { paymentQuestion } from "./payment-question";
import { recordingLabel } from "./recording-view";
import type { Run, RunStatus } from "./run";
import { runEnding, runFooter } from "./run-ending";
import { turnsOf } from "./turns";
import { verdictNote } from "./verdict";

const FIRST_START = "Starting this hermit, which is slow only the first time";

export const STATUS_WORDS: Record<RunStatus, string> = {
  unfinished: "Unfinished",
  running: "Running",
  elsewhere: "Running in another tab",
  claimed: "Not yet verified",
  checking: "Being checked",
  done: "Done",
  failed: "Failed",
  refused: "Refused",
  stopped: "Stopped",
  paused: "Paused",
};
export const WAITING = "Waiting for you";
const SHORT_TASK = 400;
const LONG_TASK = 4000;

function ownWords({ task, parts, draft }: Run) {
  if (parts?.inputs) return inputsView(parts, draft.sheet?.inputs);
  return html`
    ${task.length > SHORT_TASK ? rawText(visible(task), "The question", Infinity) : html`<p>${visible(task)}</p>`}
    ${task.length > LONG_TASK ? html`<p class="quiet">${lengthOf(task)}</p>` : nothing}`;
}

function question(run: Run) {
  const { task, parts, start } = run;
  if (!parts && task.startsWith('{\n "')) return nothing; // named inputs, which Python has yet to read
  const { carried, notes } = parts ?? {};
  const files = start?.datasets.map(({ name }) => clipped(name, 60)).join(", ");
  if (!task && !files && !notes) return nothing;
  return html`<div class="asked">
    ${carried ? html`<p class="quiet">It was also given the conversation so far:</p>${rawText(visible(carried), "The earlier question and answer")}` : nothing}
    ${ownWords(run)}
    ${notes ? html`<p class="quiet">It was also given these notes:</p>${rawText(visible(notes), "Its notes", Infinity)}` : nothing}
    ${files ? html`<p class="quiet">With ${files}</p>` : nothing}
  </div>`;
}

function output(run: Run, stdout: string) {
  const { steps, question, files, preview, isLive } = run;
  const { turns, rest } = turnsOf(preview?.asks ?? steps, stdout);
  const showsRest = !question && (rest || (stdout && !isLive));
  return html`
    ${turns.length || question ? html`${loadConversation()}<run-conversation .run=${run} .turns=${turns} .rest=${rest}></run-conversation>` : nothing}
    ${showsRest ? html`<output-view .text=${stdout} .rest=${rest} .files=${files} .isPreview=${Boolean(preview)}></output-view>` : nothing}`;
}

const hermitProgress = (text: string) => html`<div class="progress hermit-progress">
  <progress aria-label="The hermit is working"></progress><q role="status">${text}</q></div>`;

class RunView extends Part {
  declare run: Run;
  private asked?: object | null = null;

  override updated() {
    const asked = this.run.approval ?? this.run.payment ?? this.run.asking ?? this.run.question;
    // The hermit's question places the focus itself.
    if (asked !== this.asked && mayTakeFocus() && !this.run.question)
      this.querySelector<HTMLElement>(asked ? "#question" : "h2")?.focus({
        preventScroll: !asked || window !== top,
      });
    this.asked = asked;
  }

  override render() {
    const { run } = this;
    const { status, kind } = run;
    const name = run.start?.card.id ?? run.draft.sheet?.card.id ?? run.preview?.id;
    const answer = run.isWithdrawn ? "" : (run.preview?.stdout ?? run.stdout);
    const isOpening = status === "running" && kind !== "own" && !run.attempt;
    const isWorking = status === "running" && !run.waitingOn && !run.stdout && !run.progress;
    const isWaiting = run.giveAnswer ?? (run.question && !run.isLive);
    const hasHandedBack = !run.isWithdrawn && (run.files.length > 0 || run.data !== null);
    const doing = kind === "own" ? "The hermit is working" : isOpening ? "Opening" : "Replaying";
    return html`<section class="panel" aria-label="The run">
      <header class="row spread">
        <div class="row">
          <h2 tabindex="-1">${kind === "recording" ? "Recording" : "Run"}${name ? ` of ${clipped(name, 60)}` : ""}</h2>
          <span class="badge ${isWaiting ? "paused" : status}" role="status">${isOpening ? "Opening" : isWaiting ? WAITING : STATUS_WORDS[status]}</span>
        </div>
        ${run.attempt ? html`<button class="danger" @click=${() => run.stop()}>Stop</button>` : nothing}
      </header>
      ${run.notices.filter((notice) => !run.warnings.includes(notice)).map(warning)}
      ${kind === "recording" ? recordingLabel(run) : nothing}
      ${verdictNote(run)}
      ${guard([run.task, run.parts, run.start, run.draft.sheet], () => question(run))}
      ${runEnding(run)}
      ${run.asking ? handReply(run, run.asking) : nothing}
      ${run.approval ? approvalQuestion(run.approval) : nothing}
      ${run.payment ? paymentQuestion(run.payment) : nothing}
      ${isWorking ? loadProgress(run.isFirstStart ? FIRST_START : doing) : nothing}
      ${answerWarnings(run.warnings)}
      ${guard([answer, run.steps, run.steps.length, run.question, run.files, status], () => output(run, answer))}
      ${run.progress && !run.preview ? hermitProgress(run.progress) : nothing}
      ${hasHandedBack ? html`${loadHandedBack()}<handed-back .run=${run}></handed-back>` : nothing}
      ${run.stderr ? this.log(run) : nothing}
      ${followUpForm(run)}
      <run-timeline .run=${run}></run-timeline>
      ${runFooter(run)}
    </section>`;
  }

  private log({ stderr, stdout, status }: Run) {
    return html`<details ?open=${!stdout || status === "failed"}>
      <summary>Its notes and errors (stderr)</summary>
      ${guard([stderr], () => rawText(stderr, "Standard error"))}
    </details>`;
  }
}

customElements.define("run-view", RunView);
