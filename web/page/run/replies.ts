/** Replies that the wearer is writing. They are kept here, so that they outlast what is on show. */

import { type Exchange, problemOf, type ReplyForm, replyForm, type Step, writeReply } from "../../wearer";
import { changed } from "../ui/changes";
import { unsent } from "../ui/unsent";
import type { Run } from "./run";

/** A step, or a call that awaits its reply. */
export type Asked = Pick<Step, "import" | "request"> & { reply?: string };

export class ReplyDraft {
  form?: ReplyForm;
  problem?: string;
  isSending = false;

  /** What was entered under `name` before, in this tab, is entered again. */
  constructor(
    readonly exchange: Exchange,
    private readonly name: string,
  ) {
    const open = (form: ReplyForm) => {
      this.form = { ...form, entered: unsent.get<ReplyForm["entered"]>(name) ?? form.entered };
      unsent.set(name, this.form.entered);
    };
    const plain = { tools: [], hint: "", entered: { text: exchange.reply ?? "", tool: "", values: {} } };
    const { capability, request } = exchange;
    if (capability === "ask" || (capability !== "query" && !mayBeJson(request))) open(plain);
    else
      replyForm(exchange)
        .catch((error) => ({ ...plain, hint: problemOf(error).message }))
        .then(open)
        .then(changed);
  }

  async send(deliver: (reply: string) => unknown) {
    if (!this.form || this.isSending) return;
    const { entered, tools, answer } = this.form;
    Object.assign(this, { isSending: true, problem: undefined });
    try {
      // Words in place of a model's are read by the run, like any model's. Writing checks what was pasted.
      const asTyped = this.exchange.reply === null && !entered.tool && !("answer" in entered);
      const { text } = entered;
      const written = asTyped && !tools.length && !answer ? text : await writeReply(this.exchange, entered);
      deliver(asTyped ? text : written);
      unsent.delete(this.name);
    } catch (error) {
      this.problem = problemOf(error).message;
    }
    this.isSending = false;
    changed();
  }
}

/** Other text needs no reading, which spares a second worker while a run has the first. */
export const mayBeJson = (text: string) => /^\s*\{/.test(text);

export function exchangeOf(run: Run, step: Asked): Exchange {
  const { request, reply = null } = step;
  return { capability: step.import, interface: String(run.start?.card.interface ?? ""), request, reply };
}

/** Edits, by the hash of their step, which is the same when a run is opened again. */
export const edits = new Map<string, ReplyDraft>();

export const hasUnsentEdit = ({ hash }: Step) => Boolean(unsent.get(`edit:${hash}`));

export function toggleEdit(run: Run, step: Step) {
  const name = `edit:${step.hash}`;
  if (edits.delete(step.hash)) unsent.delete(name);
  else edits.set(step.hash, new ReplyDraft(exchangeOf(run, step), name));
}

const byHand = new WeakMap<object, ReplyDraft>();

export function handDraft(run: Run, asking: NonNullable<Run["asking"]>) {
  const name = `reply:${(run.steps.at(-1) ?? run.start)?.hash}`;
  const draft =
    byHand.get(asking) ?? new ReplyDraft(exchangeOf(run, { import: "infer", request: asking.request }), name);
  byHand.set(asking, draft);
  return draft;
}
