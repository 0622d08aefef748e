import { html, nothing } from "lit";
import type { Budget, Capability } from "../../wearer";
import { edit } from "../ui/part";
import type { OpenDraft } from "./draft";
import type { Forecast } from "./forecast";

const FIELDS: [keyof Budget, string, Capability?][] = [
  ["seconds", "Its own time (s)"],
  ["memory_mb", "Memory (MB)"],
  ["output_mb", "Output (MB)"],
  ["infer_calls", "Model calls", "infer"],
  ["http_calls", "Web requests", "http_get"],
  ["query_calls", "Queries", "query"],
];

export function budgetForm({ sheet, settings }: OpenDraft, { terms, isStale }: Forecast) {
  const { budget } = settings;
  const holds = { ...budget, ...(isStale ? {} : terms?.budget) };
  const {
    budget: { suggested, ranges },
    capabilities,
  } = sheet;
  const fields = FIELDS.filter(([, , needs]) => !needs || capabilities.includes(needs));
  const field = ([name, label]: (typeof FIELDS)[number]) => html`<label>${label}
    ${name in suggested ? html`<span class="quiet">card: ${suggested[name]}</span>` : nothing}
    <input type="number" required min=${ranges[name][0]} max=${ranges[name][1]} step=${ranges[name][0] % 1 ? "any" : 1}
      .value=${String(budget[name])} @change=${edit(({ valueAsNumber, validity }) => validity.valid && settings.setBudget({ [name]: valueAsNumber }))}></label>`;
  return html`<details>
    <summary>Budgets: ${holds.seconds} s, ${holds.memory_mb} MB, ${holds.infer_calls} model calls</summary>
    <div class="pair narrow">${fields.map(field)}</div>
    <p class="quiet">Its own time includes its sleeps and queries, and not its waits for your model or the web.</p>
    ${Object.keys(suggested).length ? html`<button type="button" class="link" @click=${edit(() => settings.setBudget(suggested))}>Use the card's suggestion</button>` : nothing}
  </details>`;
}
