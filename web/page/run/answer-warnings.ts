import { html, nothing } from "lit";
import { visible } from "../ui/format";
import { withCode } from "../ui/part";

export const WARNINGS_TITLE = "Before you rely on this";

/** Goes beside an answer, wherever that is shown. A stranger's proof can word them, so they stay text. */
export const answerWarnings = (warnings: string[]) =>
  warnings.length
    ? html`<div class="note warn warnings"><strong>${WARNINGS_TITLE}</strong>
      <ul>${warnings.map((text) => html`<li>${withCode(visible(text))}</li>`)}</ul></div>`
    : nothing;
