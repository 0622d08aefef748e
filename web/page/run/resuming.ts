/** The offers to go on with a run: beside its ending, and on the form, which a phone shows far below that. */

import { html, nothing } from "lit";
import { withModel } from "../models/chooser";
import { bringIntoSight } from "../ui/sight";
import { budgetToDouble, goOn } from "./actions";
import type { Run } from "./run";

export function canResume({ ending, isLive, question, proof, rewind, draft }: Run) {
  const isOver = ending && !isLive && ending.verdict?.ok !== false;
  return Boolean(isOver && !question && proof && (rewind || !proof.end) && draft.sheet);
}

export const resume = (run: Run) =>
  withModel(run.draft, () => {
    goOn(run);
    bringIntoSight(document.querySelector("run-view header"));
  });

export const resumeButton = (run: Run) =>
  html`<button class="primary" @click=${() => resume(run)}>${budgetToDouble(run) ? "Double that budget and resume" : run.held ? "Ask again" : "Resume"}</button>`;

export const continueOffer = (run?: Run) =>
  run && canResume(run)
    ? html`<div class="row starting">
        <button type="button" class="primary" @click=${() => resume(run)}>Continue this run${budgetToDouble(run) ? ", with twice that budget" : ""}</button></div>
      <p class="quiet">It keeps its task and its steps, and takes the settings here. Or start a new run:</p>`
    : nothing;
