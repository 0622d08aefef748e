/** The ways to the editor of the wearer's own Python, which is loaded only when one is taken. */

import { html, nothing } from "lit";
import { visible } from "../ui/format";
import { onFirstUse } from "../ui/on-first-use";
import { brain } from "./brain";
import { editBrain } from "./chooser";
import { BRAIN_FILE, ownPython } from "./own-python";

export const pythonForm = onFirstUse(
  "editor",
  () => import("./python-form"),
  html`<python-form></python-form>`,
);

/** The line at fault, if `message` is about it. */
export function brainFault(message: string | undefined, resume: () => unknown) {
  const { fault } = ownPython;
  if (brain.preset !== "python" || !fault || !message?.includes(fault.failure.slice(0, 30))) return nothing;
  return html`<p class="faulty-line">
    ${fault.code ? html`<code>${fault.line} | ${visible(fault.code)}</code>` : nothing}
    <button class="link" @click=${() => editBrain(resume)}>Edit ${BRAIN_FILE}</button></p>`;
}
