import "../ui/copy-button";
import { html, LitElement, nothing } from "lit";
import { BY_EDIT, BY_HAND, DENIED, type Explained, NOT_GRANTED, type Step } from "../../wearer";
import { keepButton } from "../notes/notes-door";
import { bytes, clockTime, count, duration, visible } from "../ui/format";
import { loadReplyForm } from "../ui/on-first-use";
import { rawText } from "../ui/output-view";
import { withCode } from "../ui/part";
import { rewind } from "./actions";
import { edits, hasUnsentEdit, mayBeJson, toggleEdit } from "./replies";
import type { Run } from "./run";
import { explain, newInRequest, piece } from "./step-words";
import { askedIn } from "./turns";

export const VERBS: Record<Step["import"], string> = {
  infer: "Think",
  http_get: "Fetch",
  query: "Query",
  ask: "Ask",
};

/** A word or two on how the step came out, and its tone. */
function mark({ notes, allowed, by }: Step): [string, string] | undefined {
  if (by === BY_EDIT) return ["Edited", "warn"];
  if (by === BY_HAND) return ["Answered by hand", "warn"];
  if (allowed === DENIED) return ["Denied", "warn"];
  if (allowed === NOT_GRANTED) return ["Not granted", "warn"];
  if (notes.payment === "unknown") return ["May have paid", "warn"];
  if (notes.payment === "paid" && !notes.error) return ["Paid", "done"];
  if (notes.reused_from) return ["Reused", "done"];
  if (notes.error) return [(notes.status ?? 0) >= 300 ? `HTTP ${notes.status}` : "Error", "bad"];
  return undefined;
}

const HIDDEN_PRICE =
  "Payment required, at a price that could not be read. A page sees one only if the seller's CORS headers expose PAYMENT-REQUIRED or WWW-Authenticate. A terminal needs no such headers.";

function payment({ status, price, receipt }: Step["notes"]) {
  if (status !== 402) return receipt ?? "";
  if (!price) return `${HIDDEN_PRICE} ${receipt ?? "Nothing was paid."}`;
  return `Payment required: ${price}. ${receipt ?? "Nothing was paid. To pay, set a limit under Payments."}`;
}

function remarks({ notes, by }: Step): string[] {
  const { cut_from, truncated } = notes;
  return [
    by === BY_EDIT ? "A person wrote this reply when rewinding the run, in place of the real one." : "",
    notes.reused_from ? "This reply came from an earlier run that asked the same." : "",
    payment(notes),
    cut_from ? `Reply cut from ${bytes(cut_from)} to fit what the hermit can take.` : "",
    truncated ? "There were more rows than the hermit can take, so some were left out." : "",
  ].filter(Boolean);
}

/** Every query of a table repeats the warnings about it. */
function warningOf({ n, notes: { warning } }: Step, { steps }: Run, isOpen: boolean) {
  if (!warning) return nothing;
  const first = steps.find(({ notes }) => notes.warning === warning)?.n ?? n;
  const text =
    first < n && !isOpen ? `The same warning as at step ${first}.` : warning.replace(/(?<![.!?…])$/, ".");
  return html`<p class="remark ${isOpen ? "" : "folded"}">${withCode(visible(text))}</p>`;
}

/** Not a Part: a step never changes, and a run can have thousands. */
class StepRow extends LitElement {
  static override properties = {
    step: {},
    canRewind: {},
    open: { state: true },
    raw: { state: true },
    words: { state: true },
  };
  declare run: Run;
  declare step: Step;
  declare open: boolean;
  declare raw: boolean;
  declare canRewind: boolean;
  declare words?: Explained | null;

  override createRenderRoot() {
    return this;
  }

  override async willUpdate() {
    const { run, step } = this;
    if (!edits.has(step.hash) && hasUnsentEdit(step)) toggleEdit(run, step);
    this.open ??= edits.has(step.hash);
    if (this.words === undefined && (this.open || (step.import === "infer" && mayBeJson(step.reply))))
      this.words = await explain(run, step, step, step.n);
  }

  override render() {
    const { step, words } = this;
    const { tokens_in, tokens_out, rows } = step.notes;
    const tokens = tokens_out === undefined ? "" : `${tokens_in ?? "?"} tokens in, ${tokens_out} out`;
    const text =
      step.import === "infer" ? step.reply : step.import === "ask" ? askedIn(step).text : step.request;
    const gist =
      words?.gist ??
      (words === undefined && step.import === "infer" && mayBeJson(text) ? "…" : text.slice(0, 160));
    const toggled = ({ target }: Event) => Object.assign(this, { open: (target as HTMLDetailsElement).open });
    const [said, tone] = mark(step) ?? [];
    // A recording may be made with a fixed clock.
    const times = this.run.kind === "recording" && !step.ms ? [] : [clockTime(step.at), duration(step.ms)];
    return html`<details class=${step.import} ?open=${this.open} @toggle=${toggled}>
      <summary>
        <span class="verb">${step.n}. ${VERBS[step.import]}</span>
        <span class="gist">${visible(gist)}</span>
        <span class="meta">${said ? html`<span class="badge ${tone}">${said}</span> ` : nothing}
          ${[...times, tokens, rows !== undefined && count(rows, "row")].filter(Boolean).join(" · ")}</span>
      </summary>
      ${this.open ? this.opened(step) : nothing}
    </details>
    ${remarks(step).map((remark) => html`<p class="remark">${visible(remark)}</p>`)}
    ${warningOf(step, this.run, this.open)}`;
  }

  private opened(step: Step) {
    const { words } = this;
    const { decision, transaction } = step.notes;
    // An earlier release stored it in the step.
    const reasoning = this.run.reasoning.get(step.n) ?? step.notes.reasoning;
    const raw = (title: string, text: string) => html`
      <div class="row spread"><h4>${title}</h4><copy-button .text=${text}></copy-button></div>
      ${rawText(visible(text), `${title} ${step.n}`)}`;
    const isRaw = Boolean(this.raw) || words === null;
    const inWords = words
      ? html`${newInRequest(words)}${words.reply.map(piece)}`
      : html`<p class="quiet">Reading it…</p>`;
    return html`<div class="exchange">
      ${isRaw ? html`${raw("Request", step.request)}${raw("Reply", step.reply)}` : inWords}
      ${reasoning ? piece({ title: "The model's reasoning", text: reasoning, folded: true }) : nothing}
      <p class="quiet">Answered by ${step.by}. Permission: ${step.allowed}.</p>
      ${decision ? html`<p class="quiet">Payment: ${visible(decision)}.${transaction ? html` Transaction: <code>${visible(transaction)}</code>` : nothing}</p>` : nothing}
      <div class="row tools">
        <button aria-pressed=${isRaw} @click=${() => Object.assign(this, { raw: !isRaw })}>Raw text</button>
        ${keepButton(this.run, step.n)}
        ${this.canRewind ? this.rewinding(step) : nothing}
      </div>
      ${this.canRewind ? this.editor(step) : nothing}
    </div>`;
  }

  private rewinding(step: Step) {
    const toggle = () => {
      toggleEdit(this.run, step);
      this.requestUpdate();
    };
    return html`
      <button title="Starts a new run that asks this again" @click=${() => rewind(this.run, step.n)}>Rewind to here</button>
      <button @click=${toggle}>${edits.has(step.hash) ? "Discard the edit" : "Rewind with an edited reply"}</button>`;
  }

  private editor({ n, hash }: Step) {
    if (!edits.has(hash)) return nothing;
    return html`${loadReplyForm()}<reply-form .draft=${edits.get(hash)} .label=${`Reply to step ${n}`} .action=${"Run on with this reply"}
      .deliver=${(reply: string) => rewind(this.run, n, reply)}></reply-form>`;
  }
}

customElements.define("step-row", StepRow);
