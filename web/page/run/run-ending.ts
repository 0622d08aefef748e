/** How a run ended, and what can be done about it. */

import "../share/export-button";
import "../share/share-result";
import { html, nothing } from "lit";
import { brainFault } from "../models/python-door";
import { keepButton } from "../notes/notes-door";
import { failure, warning } from "../ui/part";
import { accept } from "./actions";
import { heldReply } from "./held-reply";
import { canResume, resume, resumeButton } from "./resuming";
import type { Run } from "./run";

const ABOUT_QUESTION = ["answer_needed", "bad_answer", "stopped"];
const WHAT_IS_REPEATED =
  "Resume goes on from the last step shown. A call that had no reply yet is made again, and your provider may charge for both.";

export function runEnding(run: Run) {
  const { ending, status, rewind, held } = run;
  if (run.isElsewhere)
    return html`<p class="note">Another tab is going on with this run, so this one only watches. Answer or stop it there.</p>`;
  if (!ending || run.isLive || ending.verdict?.ok === false) return nothing;
  // Answering resumes it, so only another obstacle needs words.
  if (run.question)
    return !ending.error || ABOUT_QUESTION.includes(ending.error.code)
      ? nothing
      : warning(ending.error.message);
  const trouble = ["failed", "refused"].includes(status) ? failure : warning;
  const toChoices = () => document.querySelector("consent-sheet")?.scrollIntoView();
  return html`
    ${ending.error ? trouble(ending.error.message) : nothing}
    ${canResume(run) ? brainFault(ending.error?.message, () => resume(run)) : nothing}
    ${status === "unfinished" ? warning(`This run was interrupted. ${WHAT_IS_REPEATED}`) : nothing}
    ${status === "stopped" && canResume(run) ? html`<p class="quiet">${WHAT_IS_REPEATED}</p>` : nothing}
    ${status === "done" && !run.stdout && !run.files.length && run.data === null ? html`<p class="quiet">The hermit finished without printing anything.</p>` : nothing}
    ${rewind ? html`<p class="quiet">${rewind.reply === undefined ? "The rewind to" : "Your reply for"} step ${rewind.step} is kept until you resume.</p>` : nothing}
    ${held ? heldReply(run, held) : nothing}
    ${
      canResume(run)
        ? html`<div class="row">
          ${resumeButton(run)}
          ${held ? html`<button @click=${() => accept(run, held)}>Accept it</button>` : nothing}
          <button class="link" @click=${toChoices}>Change its model, files or limits first</button></div>`
        : nothing
    }`;
}

export function runFooter(run: Run) {
  const { proof, ending, isLive, rewind } = run;
  if (!proof || isLive || rewind || ending?.verdict?.ok === false) return nothing;
  const { origin } = proof.start;
  return html`<footer class="row spread">
    <span class="quiet">Fingerprint <code title=${proof.fingerprint}>${proof.fingerprint.slice(0, 16)}</code>, a checksum of this whole run
      ${origin ? html`<br>Rewound from <code>${origin.fingerprint.slice(0, 16)}</code> at step ${origin.step}` : nothing}</span>
    <div class="row">${keepButton(run)}<share-result .proof=${proof} .warnings=${run.warnings}></share-result><export-button .proof=${async () => proof} .sent=${run.checking?.file ?? run.branchedFrom}></export-button></div>
  </footer>`;
}
