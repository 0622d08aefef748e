/** Recordings: proofs that really execute here, and say so. */

import { html, nothing } from "lit";
import type { Step } from "../../wearer";
import type { Draft } from "../form/draft";
import { clipped } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { bringIntoSight } from "../ui/sight";
import { playRecording } from "./playback";
import type { Run } from "./run";

export const playButton = (draft: Draft) =>
  draft.sheet?.recording
    ? html`<button type="button" class="link" @click=${() => playRecording(draft)}>Play a recorded run</button>`
    : nothing;

function answerers(steps: Step[], name: Step["import"], what: string) {
  const names = [
    ...new Set(steps.filter((step) => step.import === name).map((step) => clipped(step.by, 120))),
  ];
  return names.length ? ` ${what} came from: ${names.slice(0, 4).join("; ")}.` : "";
}

const beingChecked = ({ attempt }: Run) => html`<div class="note warn recorded">
  <strong>This is a recording, not checked yet.</strong>
  ${loadProgress(attempt ? "Replaying it" : "Verifying the hermit")}
</div>`;

const withdrawal = html`<p class="note bad">
  <strong>The recorded answer has been withdrawn,</strong> as no replay confirmed it. Do not rely on what was shown.
</p>`;

/** A widget shows its form only now. */
async function tryOwn({ target }: Event) {
  target?.dispatchEvent(new Event("try-own", { bubbles: true }));
  await new Promise(requestAnimationFrame);
  document.getElementById("task")?.focus({ preventScroll: true });
  bringIntoSight(document.querySelector("task-field, inputs-form"));
}

export function recordingLabel(run: Run) {
  const { steps, draft, ending } = run;
  if (run.preview) return beingChecked(run);
  if (run.isWithdrawn) return withdrawal;
  if (!run.start) return nothing;
  const note = draft.sheet?.extras.recording_note;
  return html`<div class="note warn recorded">
    <strong>This is a recording.</strong>
    <button class="link" @click=${tryOwn}>Try it with your own</button>
    <details><summary>${ending?.verdict?.ok ? "Confirmed by a replay." : "No model is asked."} Who answered?</summary>
      The hermit really runs here, with no model: its replies are the recorded ones.
      ${answerers(steps, "infer", "Its thoughts")}${answerers(steps, "http_get", "Its pages")}
      ${typeof note === "string" ? clipped(note, 400) : nothing}
    </details>
  </div>`;
}
