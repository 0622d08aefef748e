import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { visible } from "../ui/format";
import { edit } from "../ui/part";
import type { OpenDraft } from "./draft";
import { isFramed } from "./spending";

const FIELDS = [
  ["dollars", "Limit in dollars", "USDC, by x402"],
  ["sats", "Limit in sats", "Lightning, by L402"],
] as const;

export const statedPrice = ({ sheet: { price } }: OpenDraft) =>
  price ? html`<p class="quiet">${visible(price)}</p>` : nothing;

export function spendingForm({ sheet, choices: { spending } }: OpenDraft) {
  if (!sheet.capabilities.includes("http_get")) return nothing;
  const field = ([name, label, means]: (typeof FIELDS)[number]) => html`<label>${label}
    <span class="quiet">${means}</span>
    <input type="number" min="0" step="any" placeholder="0" autocomplete="off" .defaultValue=${String(spending[name] || "")}
      @input=${edit(({ valueAsNumber }) => Object.assign(spending, { [name]: valueAsNumber }))}></label>`;
  return html`<details>
    <summary>Payments: ${spending.inWords ? `up to ${spending.inWords}` : "off"}</summary>
    ${
      isFramed()
        ? html`<p class="quiet">Nothing is paid from inside another page. Open this in a new tab to set a limit.</p>`
        : html`<div class="pair">${keyed(spending, FIELDS.map(field))}</div>
          <p class="quiet">If a host asks for payment, you are shown the price and asked each time. Your own wallet pays, and this page holds no key. The limit is for one run, however often it is resumed.</p>`
    }
  </details>`;
}
