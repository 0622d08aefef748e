import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Sheet } from "../../wearer";
import { clipped, count } from "../ui/format";
import { edit, warning } from "../ui/part";
import type { OpenDraft } from "./draft";
import type { Settings } from "./settings";

const PLACES = { header: "a header", param: "a query parameter", basic: "Basic auth" };

function hostRow({ host, private: isPrivate }: Sheet["hosts"][number], settings: Settings) {
  const toggle = edit(({ checked }) => settings.tick(host, checked));
  return html`
    <label class="check"><input type="checkbox" .checked=${live(settings.tickedHosts.includes(host))} @change=${toggle}>
      <code>${host}</code>${host.includes("*") ? " (any subdomain)" : ""}</label>
    ${isPrivate ? warning("That address is on your own computer or network. Allow it only if you know what answers there, and want this hermit to read it.") : nothing}`;
}

const typedHosts = ({ card }: Sheet, settings: Settings) => html`
  <label>Hosts to allow
    <span class="quiet">${card.allowed_domains ? `The card's list cannot all be read: ${clipped(card.allowed_domains.join(", "), 300)}` : "The card names none that can be read."}</span>
    <input type="text" spellcheck="false" placeholder="api.example.org, http://127.0.0.1:9001" .value=${live(settings.typedHosts)}
      @input=${edit(({ value }) => settings.typeHosts(value))}></label>`;

function secretRow(secret: Settings["tab"]["secrets"][number], stated: boolean) {
  const set = (key: string) => edit(({ value }) => Object.assign(secret, { [key]: value }));
  const required = Boolean(secret.value);
  const unstated = () => html`<div class="pair">
    <label>Send it to <input type="text" placeholder="api.example.org" ?required=${required} .value=${secret.host} @input=${set("host")}></label>
    <label>As <select @change=${set("place")}>${Object.entries(PLACES).map(([place, words]) => html`<option value=${place} ?selected=${place === secret.place}>${words}</option>`)}</select></label>
    ${secret.place === "basic" ? nothing : html`<label>Named <input type="text" ?required=${required} .value=${secret.field} @input=${set("field")}></label>`}
  </div>`;
  const where = stated && secret.place ? `Sent only to ${secret.host}, as ${PLACES[secret.place]}. ` : "";
  return html`
    <label>${clipped(secret.name, 80)} ${secret.optional ? "(optional)" : ""}
      <span class="quiet">${clipped(secret.about, 300)} ${where}The hermit is never given it.</span>
      <input type="password" autocomplete="off" .value=${live(secret.value)} @input=${set("value")}></label>
    ${stated ? nothing : unstated()}`;
}

export function hostGrants({ sheet, settings }: OpenDraft, isNeeded: boolean) {
  const needs = sheet.secrets.filter((need) => !need.as_text);
  // Open where the hermit may be of no use until the wearer has chosen something.
  const wantsChoice =
    !sheet.hosts_complete ||
    sheet.hosts.some((each) => !each.suggested) ||
    needs.some((need) => !need.optional);
  return html`<details ?open=${wantsChoice || isNeeded}>
    <summary>Web access: ${count(settings.hosts.length, "host")}${needs.length ? ", and keys for them" : ""}</summary>
    ${sheet.hosts.map((each) => hostRow(each, settings))}
    ${sheet.hosts_complete && !settings.typedHosts ? nothing : typedHosts(sheet, settings)}
    ${sheet.hosts_complete && !sheet.hosts.length ? html`<p class="quiet">Its card asks for no host.</p>` : nothing}
    ${settings.tab.secrets.map((secret, n) => secretRow(secret, Boolean(needs[n].host && needs[n].place)))}
  </details>`;
}
