/** The rest of what a card carries. All of it is the publisher's word. */

import { html, nothing, type TemplateResult } from "lit";
import type { Sheet } from "../../wearer";
import { bytes, clipped } from "../ui/format";

const MOST_ITEMS = 40;

const facts = (entries: [string, unknown][]): TemplateResult =>
  html`<dl class="facts">${entries
    .filter(([, value]) => value !== "" && value != null)
    .slice(0, MOST_ITEMS)
    .map(
      ([name, value]) => html`<dt>${clipped(name.replaceAll("_", " "), 40)}</dt><dd>${shown(value)}</dd>`,
    )}</dl>`;

function shown(value: unknown): unknown {
  if (Array.isArray(value))
    return html`<ul>${value.slice(0, MOST_ITEMS).map((item) => html`<li>${shown(item)}</li>`)}</ul>`;
  return typeof value === "object" && value ? facts(Object.entries(value)) : clipped(String(value), 4000);
}

export const cardFacts = ({ card, extras, provenance, signer, size, source, imports }: Sheet) => html`
  <details>
    <summary>${provenance ? "Its description and checksum (its card and hash)" : "Its checksum (its hash)"}</summary>
    ${facts([
      ["SHA-256", card.content_hash],
      ["signature", signer ? "" : "none"],
      ["size", bytes(size)],
      ["card from", source],
      ["shell from", card.url],
      ["reply buffer", bytes(card.buffer_bytes)],
      ["imports", imports.map((name) => name.replace("wasi_snapshot_preview1.", "")).join(", ")],
    ])}
    ${signer ? html`<p class="quiet">The holder of the key above signed this card and its file, but not any recording or sample. To know who that is, compare the key with one that its author has published.</p>` : nothing}
    ${provenance ? html`<p class="quiet">In its publisher's words, which nothing here has checked:</p>` : nothing}
    ${facts([["world", card.world], ["interface", card.interface], ["budget", card.budget], ...Object.entries(extras)])}
  </details>`;
