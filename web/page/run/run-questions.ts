/** Each puts a question on show, and resolves with the wearer's answer. */

import type { Decision, HermitQuestion, PaymentQuestion, Prompt, Question, Wallet } from "../../wearer";
import { changed } from "../ui/changes";
import { unsent } from "../ui/unsent";
import type { Run } from "./run";

/** Given before the hermit has asked again. */
export type ReadyAnswer = { step: number; text: string };

export function askToApprove(run: Run, question: Question) {
  return new Promise<Decision>((resolve) => {
    run.approval = { ...question, decide: (decision) => resolve(answered(run, decision)) };
    changed();
  });
}

export function askToPay(run: Run, question: PaymentQuestion) {
  return new Promise<Wallet | false>((resolve) => {
    const decide = (wallet: Wallet | false) => {
      run.payingFor = wallet ? run.waitingOn : undefined;
      resolve(answered(run, wallet));
    };
    run.payment = { ...question, decide };
    changed();
  });
}

export function askForReply(run: Run, prompt: Prompt & { request: string }) {
  return new Promise<string>((resolve) => {
    run.asking = { ...prompt, reply: (text) => resolve(answered(run, text)) };
    changed();
  });
}

export function askForAnswer(run: Run, question: HermitQuestion, ready?: ReadyAnswer) {
  return new Promise<string>((resolve) => {
    Object.assign(run, { question, progress: undefined });
    run.giveAnswer = (text) => {
      unsent.delete(run.unsentAnswer);
      resolve(answered(run, text));
    };
    if (ready?.step === question.step && !question.problem) run.giveAnswer(ready.text);
    changed();
  });
}

export function answered<T>(run: Run, answer: T) {
  run.approval = run.payment = run.asking = run.giveAnswer = undefined;
  changed();
  return answer;
}
