import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Capability, Mode } from "../../wearer";
import type { Run } from "../run/run";
import { edit } from "../ui/part";
import type { OpenDraft } from "./draft";

const MODES: Record<Mode, string> = { allow: "Allow", ask: "Ask me", deny: "Deny" };
const IMPORTS: Record<Capability, string> = {
  infer: "Each prompt",
  http_get: "Each web request",
  query: "Each query",
};

/** What changes when a hermit that may reach a host is given the wearer's own material. */
export function privateNote({ choices, isPrivate }: OpenDraft, run?: Run) {
  if (!choices.guardedHosts.length || !(isPrivate || run?.isPrivate)) return nothing;
  const why = isPrivate
    ? "It may be given a document, data or a note of yours, so"
    : "This run may hold a document, data or a note of yours, so as it goes on or is followed up,";
  return html`<p class="quiet guarded">${why} it asks you before the first request to each host, and shows the address. You can change that under Approvals.</p>`;
}

export function approvalsForm({ sheet: { capabilities }, choices, isPrivate }: OpenDraft, run?: Run) {
  if (!capabilities.length) return nothing;
  const modeOf = (scope: string) => choices.modeOf(scope, isPrivate);
  const { grantedHosts, guardedHosts } = choices;
  const modes = [...capabilities.map((name) => choices.modeOf(name)), ...grantedHosts.map(modeOf)];
  const modeSelect = (scope: string, label: string) => html`<label class="mode"><span>${label}</span>
    <select @change=${edit(({ value }) => choices.setMode(scope, value as Mode))}>
      ${Object.entries(MODES).map(([mode, words]) => html`<option value=${mode} .selected=${live(mode === modeOf(scope))}>${words}</option>`)}
    </select></label>`;
  const summary = modes.includes("ask")
    ? "it asks you first"
    : run?.isPrivate && guardedHosts.length
      ? "this run asks you first, and a new one does not"
      : modes.includes("deny")
        ? "some calls are denied"
        : "it never asks";
  return html`<details>
    <summary>Approvals: ${summary}</summary>
    ${capabilities.map((name) => modeSelect(name, IMPORTS[name]))}
    ${grantedHosts.map((host) => modeSelect(host, `Requests to ${host}`))}
  </details>`;
}
