import { html, nothing } from "lit";
import { visible } from "../ui/format";
import { edit } from "../ui/part";
import type { OpenDraft } from "./draft";
import { figure, isFramed, limitInWords } from "./spending";

const FIELDS = [
  ["dollars", "Limit in dollars", "USDC, by x402"],
  ["sats", "Limit in sats", "Lightning, by L402"],
] as const;

export const statedPrice = ({ sheet: { price } }: OpenDraft) =>
  price ? html`<p class="quiet">${visible(price)}</p>` : nothing;

export function spendingForm({ sheet, settings }: OpenDraft) {
  if (!sheet.capabilities.includes("http_get")) return nothing;
  const { pay, tab } = settings;
  const limit = limitInWords(pay);
  const field = ([name, label, means]: (typeof FIELDS)[number]) => html`<label>${label}
    <span class="quiet">${means}</span>
    <input type="number" min="0" step="any" placeholder="0" autocomplete="off" .defaultValue=${String(figure(pay[name]) ?? "")}
      @input=${edit(({ valueAsNumber }) => Object.assign(tab, { pay: { ...tab.pay, [name]: valueAsNumber } }))}></label>`;
  return html`<details>
    <summary>Payments: ${limit ? `up to ${limit}` : "off"}</summary>
    ${
      isFramed()
        ? html`<p class="quiet">Nothing is paid from inside another page. Open this in a new tab to set a limit.</p>`
        : html`<div class="pair">${FIELDS.map(field)}</div>
          <p class="quiet">If a host asks for payment, you are shown the price and asked each time. Your own wallet pays, and this page holds no key. The limit is for one run, however often it is resumed.</p>`
    }
  </details>`;
}
