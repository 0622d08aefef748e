import "../ui/copy-button";
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { until } from "lit/directives/until.js";
import { visible } from "../ui/format";
import { loadReplyForm } from "../ui/on-first-use";
import { rawText } from "../ui/output-view";
import { handDraft, mayBeJson } from "./replies";
import type { Run } from "./run";
import { explain, newInRequest } from "./step-words";

type Asking = NonNullable<Run["asking"]>;

function request(run: Run, asking: Asking) {
  const whole = rawText(visible(asking.prompt), "The request", Infinity);
  if (!mayBeJson(asking.request)) return whole;
  const inWords = explain(
    run,
    asking,
    { import: "infer", request: asking.request },
    run.steps.length + 1,
  ).then((words) =>
    words
      ? html`<div class="exchange">${newInRequest(words)}<details><summary>The whole request</summary>${whole}</details></div>`
      : whole,
  );
  return until(inWords, html`<p class="quiet">Reading its request…</p>`);
}

export function handReply(run: Run, asking: Asking) {
  return keyed(
    asking,
    html`<div class="note question" role="group" aria-labelledby="question">
      <div class="row spread"><h3 id="question" tabindex="-1">It asks you</h3>
        <copy-button label="Copy the request" .text=${asking.prompt}></copy-button></div>
      <p class="quiet">Answer it yourself, or copy the request into a chat app and paste what that replies.</p>
      ${guard([asking], () => request(run, asking))}
      ${loadReplyForm()}
      <reply-form .draft=${handDraft(run, asking)} .label=${"Your reply"} .action=${"Send the reply"}
        .deliver=${asking.reply}></reply-form>
    </div>`,
  );
}
