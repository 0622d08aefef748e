/** What a hermit can reach under the present choices, in one sentence. */

import { html, nothing } from "lit";
import { join } from "lit/directives/join.js";
import type { OpenDraft } from "./draft";

export function reachSentence({ sheet: { capabilities }, choices }: OpenDraft) {
  const may = (scope: string) => choices.modeOf(scope) !== "deny";
  const hosts = choices.grantedHosts.filter(may).map((host) => host.replace("https://", ""));
  const files = may("query") ? choices.data.files.map(({ name }) => name) : [];
  const reach = [
    files.length && html`read <strong>${files.join(", ")}</strong>`,
    capabilities.includes("infer") && may("infer") && html`ask <strong>your model</strong>`,
    hosts.length && html`fetch from <strong>${hosts.join(", ")}</strong>`,
  ].filter(Boolean);
  if (!reach.length)
    return html`<p class="reach">It can reach nothing: not the web, your files or your keys.</p>`;
  const limit = choices.spending.inWords;
  const sends = reach.length > Number(files.length > 0);
  return html`<p class="reach">It can ${join(reach, (n) => (n === reach.length - 2 ? " and " : ", "))}, and reach nothing else${
    sends ? html`; your task${files.length ? " and the rows that it reads" : nothing} can go there` : nothing
  }.${hosts.length && limit ? html` It can ask you to pay up to <strong>${limit}</strong>.` : nothing}</p>`;
}
