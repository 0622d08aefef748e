import { html } from "lit";
import { REMEMBER_DAYS } from "../../wearer";
import { visible } from "../ui/format";
import { rawText } from "../ui/output-view";
import type { Run } from "./run";

const WANTS = {
  infer: "send this prompt to your model",
  http_get: "fetch this address",
  query: "run this query on your data",
};

export const approvalQuestion = ({
  import: name,
  scope,
  request,
  decide,
}: NonNullable<Run["approval"]>) => html`
  <div class="note warn question" role="group" aria-labelledby="question">
    <h3 id="question" tabindex="-1">It wants to ${WANTS[name]}</h3>
    ${rawText(visible(request), "The request", Infinity)}
    <div class="row">
      <button class="primary" @click=${() => decide("once")}>Allow once</button>
      <button @click=${() => decide("run")}>Allow for this run</button>
      <button @click=${() => decide("remember")}>Allow for ${REMEMBER_DAYS} days</button>
      <button class="danger" @click=${() => decide("deny")}>Deny</button>
    </div>
    <p class="quiet">Allowing for longer covers every ${name === "http_get" ? `request to ${scope}` : name === "infer" ? "prompt" : "query"} from this exact version.</p>
  </div>`;
