/** Whether a proof has been checked, what that showed, and the way on. */

import { html, nothing } from "lit";
import { ref } from "lit/directives/ref.js";
import type { Verdict, VerifyOptions } from "../../wearer";
import { checkProof } from "../app/screens";
import { clipped } from "../ui/format";
import { filePicker, withCode } from "../ui/part";
import type { Run } from "./run";

/** What the button for more time allows, each in its turn. */
const LONGER = [
  [600, "10 minutes"],
  [3600, "an hour"],
  [86_400, "a day"],
] as const;
const MOST_MEMORY_MB = 4096;

function check(run: Run, more: VerifyOptions = {}) {
  if (!run.checking) return;
  const { file, options } = run.checking;
  checkProof(run, file, { ...options, ...more, budget: { ...options.budget, ...more.budget } });
}

/** The button that asked for the verdict is gone, and a phone may have scrolled away. A widget stays put. */
function reveal(note?: Element) {
  if (note && window === top) requestAnimationFrame(() => (note as HTMLElement).focus());
}

function wayOn(run: Run, lacking: Verdict["unchecked"]) {
  const button = (label: string, more?: VerifyOptions) =>
    html`<button class="primary" @click=${() => check(run, more)}>${label}</button>`;
  if (lacking === "retry") return button("Try again");
  if (lacking === "time") {
    const longer = LONGER.find(([seconds]) => seconds > (run.checking?.options.budget?.seconds ?? 0));
    return longer && button(`Allow ${longer[1]} and verify`, { budget: { seconds: longer[0] } });
  }
  if (lacking === "memory") {
    const memory_mb = run.start?.memory_mb ?? MOST_MEMORY_MB;
    return button(`Allow ${memory_mb} MB and verify`, { budget: { memory_mb } });
  }
  if (lacking !== "shell") return undefined;
  return html`${button("Try again", { shell: undefined })}
    ${filePicker("Choose its .wasm file", ".wasm", ([shell]) => check(run, { shell }))}`;
}

function claimNote(run: Run) {
  const url = run.start?.card.url;
  const host = url && URL.canParse(url) && !run.checking?.options.shell && new URL(url).host;
  return html`<div class="note warn verdict">
    <p><strong>Someone shared this result. So far it is only their claim.</strong> ${run.caveat}</p>
    <p>Verifying runs the hermit, a sealed AI agent, against the recorded replies, to see whether this answer comes out. It needs no model and costs nothing.
      ${host ? `The hermit is downloaded from ${clipped(host, 80)}.` : nothing}</p>
    <div class="row"><button class="primary" @click=${() => check(run)}>Verify</button></div>
  </div>`;
}

export function verdictNote(run: Run) {
  const verdict = !run.attempt && run.ending?.verdict;
  if (!verdict) return run.status === "claimed" && run.checking ? claimNote(run) : nothing;
  const { ok, headline, reason, unchecked, edited, unchecked_runs } = verdict;
  if (ok && run.kind === "recording" && !edited?.length && !run.start?.given) return nothing;
  const restsOnEdit = ok && run.start?.given?.some((cited) => cited.edited);
  const tone =
    unchecked || edited?.length || unchecked_runs?.length || restsOnEdit ? "warn" : ok ? "" : "bad";
  const way = wayOn(run, unchecked);
  return html`<div class="note verdict ${tone}" tabindex="-1" ${ref(reveal)}>
    <p role=${ok ? nothing : "alert"}><strong>${headline}.</strong> ${withCode(reason)}</p>
    ${unchecked === "shell" ? html`<p>The shell is the hermit's program, a .wasm file. Whoever sent you this should have it.</p>` : nothing}
    ${unchecked && run.proof ? html`<p>The result may well be honest, but so far it is only a claim. ${run.caveat}</p>` : nothing}
    ${way ? html`<div class="row">${way}</div>` : nothing}
  </div>`;
}
