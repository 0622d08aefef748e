import { html, nothing } from "lit";
import type { Note } from "../../wearer";
import { answerWarnings } from "../run/answer-warnings";
import { clipped, visible, when } from "../ui/format";
import { plainWords } from "../ui/markdown";
import { warning } from "../ui/part";

export const gistOf = ({ text }: Note, most = 160) => visible(clipped(plainWords(text), most));

export function sourceOf({ card, step, kept_ms, until, edited }: Note) {
  return html`<span class="quiet">From ${step ? `step ${step}` : "the answer"} of ${visible(clipped(card, 60))} · kept ${when(kept_ms)}${until ? ` · holds until ${until}` : ""}</span>
    ${edited ? html`<span class="badge warn">Rests on a person's edit</span>` : nothing}`;
}

/** Why it may no longer hold, and why the answer that it came from may not be whole. */
export const cautionsOf = ({ flags, warnings }: Note) =>
  html`${flags.map(({ message }) => warning(visible(message)))}${answerWarnings(warnings)}`;
