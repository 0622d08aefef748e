/** A reply that is not whole, which the hermit gets only if the wearer accepts it. */

import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { until } from "lit/directives/until.js";
import type { Step } from "../../wearer";
import { visible } from "../ui/format";
import { rawText } from "../ui/output-view";
import { mayBeJson } from "./replies";
import type { Run } from "./run";
import { explain, piece } from "./step-words";

function text(run: Run, held: Step) {
  const raw = rawText(visible(held.reply), "The held reply", Infinity);
  if (!mayBeJson(held.reply)) return raw;
  return until(
    explain(run, held, held, held.n).then((words) => (words?.reply.length ? words.reply.map(piece) : raw)),
    raw,
  );
}

export const heldReply = (run: Run, held: Step) => html`<div class="held exchange">
  <h3>The reply so far</h3>
  ${guard([held], () => text(run, held))}
  <p class="quiet">The hermit has not seen it. Asking again is a new call to your model. If you accept it, the result carries a warning.</p>
</div>`;
