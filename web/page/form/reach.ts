/** What a hermit can reach under its terms, in one sentence. */

import { html, nothing } from "lit";
import { join } from "lit/directives/join.js";
import type { Terms } from "../../wearer";
import type { Forecast } from "./forecast";
import { limitInWords } from "./spending";

function sentence(terms: Terms) {
  const may = (scope: string) => scope in terms.modes && terms.modes[scope] !== "deny";
  const hosts = terms.hosts.filter(may).map((host) => host.replace("https://", ""));
  const files = may("query") ? terms.files.map(({ name }) => name) : [];
  const reach = [
    files.length && html`read <strong>${files.join(", ")}</strong>`,
    may("infer") && html`ask <strong>your model</strong>`,
    hosts.length && html`fetch from <strong>${hosts.join(", ")}</strong>`,
  ].filter(Boolean);
  if (!reach.length) return "It can reach nothing: not the web, your files or your keys.";
  const limit = limitInWords(terms.pay);
  const sends = reach.length > Number(files.length > 0);
  return html`It can ${join(reach, (n) => (n === reach.length - 2 ? " and " : ", "))}, and reach nothing else${
    sends ? html`; your task${files.length ? " and the rows that it reads" : nothing} can go there` : nothing
  }.${hosts.length && limit ? html` It can ask you to pay up to <strong>${limit}</strong>.` : nothing}`;
}

export function reachSentence({ terms, problem, isStale }: Forecast) {
  if (!terms && !problem) return html`<p class="reach">Working out what it can reach…</p>`;
  return html`<p class="reach" aria-busy=${Boolean(isStale)}><span>${terms ? sentence(terms) : `It cannot start yet. ${problem}`}</span></p>`;
}
