import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { type Call, originOf, type Step } from "../../wearer";
import { count, duration, visible } from "../ui/format";
import { edit, Part } from "../ui/part";
import { edits, mayBeJson } from "./replies";
import type { Run } from "./run";
import { VERBS } from "./step-row";

const PAGE = 30;

function totals(steps: Step[]) {
  const sum = (of: (step: Step) => number | undefined) =>
    steps.reduce((all, step) => all + (of(step) ?? 0), 0);
  const tokens = sum(({ notes }) => notes.tokens_in) + sum(({ notes }) => notes.tokens_out);
  const isPartial = steps.some((step) => step.import === "infer" && step.notes.tokens_out === undefined);
  const used = tokens ? `${isPartial ? "at least " : ""}${count(tokens, "token")}` : "";
  const ms = sum(({ ms }) => ms);
  return [count(steps.length, "step"), used, ms && `${duration(ms)} in all`].filter(Boolean).join(" · ");
}

function awaited({ approval, payment, payingFor, asking, answerer }: Run, call: Call) {
  if (approval) return "you to allow or deny it";
  if (payment) return "you to pay or decline";
  if (payingFor === call) return "your wallet, and then the seller";
  if (asking) return "your reply";
  if (call.import === "ask") return "your answer";
  if (call.import === "infer") return answerer ?? "your model";
  return call.import === "query" ? "the query on your data" : (originOf(call.request) ?? "that address");
}

class RunSteps extends Part {
  declare run: Run;
  private shown = PAGE;
  private ticker?: number;

  override updated() {
    clearTimeout(this.ticker);
    if (this.run.waitingOn) this.ticker = setTimeout(() => this.requestUpdate(), 500);
  }

  override render() {
    const { run } = this;
    if (!run.steps.length && !run.waitingOn) return nothing;
    const { canRewind } = run;
    // A step whose reply is being edited stays in sight.
    const edited = run.steps.findIndex(({ hash }) => edits.has(hash));
    if (edited >= 0 && canRewind) this.shown = Math.max(this.shown, run.steps.length - edited);
    const hidden = Math.max(0, run.steps.length - this.shown);
    const earlier = edit(() => Object.assign(this, { shown: this.shown + 5 * PAGE }));
    return html`
      <h3>Steps</h3>
      ${run.steps.length ? html`<p class="quiet totals">${totals(run.steps)}</p>` : nothing}
      ${hidden ? html`<button class="link" @click=${earlier}>Show earlier (${count(hidden, "step")})</button>` : nothing}
      <ol class="timeline">
        ${repeat(
          run.steps.slice(hidden),
          (step) => step.hash,
          (step) => html`<li><step-row .run=${run} .step=${step} .canRewind=${canRewind}></step-row></li>`,
        )}
        ${run.waitingOn ? this.waiting(run.waitingOn) : nothing}
      </ol>`;
  }

  private waiting(call: Call) {
    const retry = this.run.retry;
    const left = Math.ceil(((retry?.until ?? 0) - Date.now()) / 1000);
    return html`<li class="waiting"><div>
      <span class="verb">${call.n}. ${VERBS[call.import]}</span>
      <span class="gist">${mayBeJson(call.request) ? "" : visible(call.request.slice(0, 160))}</span>
      <span class="meta">${Math.max(0, Math.round((Date.now() - call.at) / 1000))} s waiting for ${awaited(this.run, call)}</span>
      ${retry ? html`<span class="meta">Try ${retry.attempt} of ${retry.attempts} failed: ${retry.message} <strong>${left > 0 ? `Trying again in ${left} s` : "Trying again"}</strong></span>` : nothing}
      <span class="tools"><button title="You can resume the run later" @click=${() => this.run.stop()}>Cancel</button></span>
    </div></li>`;
  }
}

customElements.define("run-timeline", RunSteps);
