/** The two sides of a conversation, as the page and a shared page both draw them. */

import { html, nothing } from "lit";
import type { SavedFile } from "../../wearer";
import { visible } from "../ui/format";
import { renderMarkdown } from "../ui/markdown";
import { rawText, suitsMarkdown } from "../ui/output-view";

export function hermitsWords(text: string, files: SavedFile[]) {
  if (!text.trim()) return nothing;
  return suitsMarkdown(text)
    ? html`<div class="prose">${renderMarkdown(text, files)}</div>`
    : rawText(text, "The hermit's words", Infinity);
}

/** No notice of ours has this shape, and nothing of ours but its label goes in it. */
export const questionBubble = (text: string, files: SavedFile[]) => html`
  <p class="speaker">The hermit asks</p>
  <div class="speech" tabindex="0">${hermitsWords(visible(text), files)}</div>`;

export const answerBubble = (text: string) =>
  html`<div class="asked answer"><p>${visible(text) || html`<em>An empty answer</em>`}</p></div>`;
