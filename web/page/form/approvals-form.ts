import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Capability, Mode, Terms } from "../../wearer";
import { edit } from "../ui/part";
import type { OpenDraft } from "./draft";
import type { Forecast } from "./forecast";

const MODES: Record<Mode, string> = { allow: "Allow", ask: "Ask me", deny: "Deny" };
const IMPORTS: Record<Capability, string> = {
  infer: "Each prompt",
  http_get: "Each web request",
  query: "Each query",
};
const CALLS: Record<string, string> = { infer: "prompts", query: "queries" };

/** A web request goes by its host's mode, so `http_get` itself decides none. */
const scopesAt = (mode: Mode, { modes }: Terms) =>
  Object.keys(modes).filter((scope) => scope !== "http_get" && modes[scope] === mode);
const asked = (terms: Terms) => scopesAt("ask", terms).filter((scope) => !terms.remembered[scope]);
const named = (scopes: string[]) =>
  scopes.map((scope) => CALLS[scope] ?? scope.replace("https://", "")).join(", ");

function summary(terms: Terms, onward = terms) {
  const asks = asked(terms);
  const onlyOnward = asked(onward).filter((scope) => !asks.includes(scope));
  const denied = scopesAt("deny", terms);
  const until = (scope: string) =>
    `you allowed ${named([scope])} until ${new Date(onward.remembered[scope]).toLocaleDateString(undefined, { dateStyle: "medium" })}`;
  const clauses = [
    asks.length && `it asks you first about ${named(asks)}`,
    onlyOnward.length && `this run asks you first, and a new one does not, about ${named(onlyOnward)}`,
    ...scopesAt("ask", onward)
      .filter((scope) => onward.remembered[scope])
      .map(until),
    denied.length && `it is denied ${named(denied)}`,
  ];
  return clauses.filter(Boolean).join("; ") || "it never asks";
}

/** What changes when a hermit that may reach a host is given the wearer's own material. */
export function privateNote({ terms, onward, isStale }: Forecast) {
  const own = onward ?? terms;
  if (!own?.private || own.approvals.http_get) return nothing;
  const guarded = asked(own).filter((scope) => own.hosts.includes(scope) && !own.approvals[scope]);
  if (!guarded.length) return nothing;
  const why = onward
    ? "This run may hold a document, data or a note of yours, so as it goes on or is followed up,"
    : "It may be given a document, data or a note of yours, so";
  const which = guarded.length === own.hosts.length ? "each host" : named(guarded);
  return html`<p class="quiet guarded" aria-busy=${Boolean(isStale)}><span>${why} it asks you before the first request to ${which}, and shows the address. You can change that under Approvals.</span></p>`;
}

export function approvalsForm({ sheet: { capabilities }, settings }: OpenDraft, forecast: Forecast) {
  if (!capabilities.length) return nothing;
  const { terms, onward, isStale } = forecast;
  const { hosts, modes } = settings;
  // Python spells a typed host in its own way, and keeps the order.
  const spelled = (scope: string) =>
    terms?.hosts.length === hosts.length && !(scope in terms.modes)
      ? terms.hosts[hosts.indexOf(scope)]
      : scope;
  function modeSelect(scope: string, label: string) {
    const holds = (isStale ? undefined : terms?.modes[spelled(scope)]) ?? modes.get(scope);
    return html`<label class="mode"><span>${label}</span>
      <select @change=${edit(({ value }) => settings.setMode(scope, value as Mode))}>
        <option value="" hidden .selected=${live(!holds)}></option>
        ${Object.entries(MODES).map(([mode, words]) => html`<option value=${mode} .selected=${live(mode === holds)}>${words}</option>`)}
      </select></label>`;
  }
  return html`<details class="approvals">
    <summary>Approvals: ${terms && !isStale ? summary(terms, onward) : "…"}</summary>
    ${capabilities.map((name) => modeSelect(name, IMPORTS[name]))}
    ${hosts.map((host) => modeSelect(host, `Requests to ${host}`))}
  </details>`;
}
