/** Deleting runs, one or many, once the wearer has seen which notes that flags. */

import { html, nothing } from "lit";
import { type Note, notesRestingOn } from "../../wearer";
import { changed } from "../ui/changes";
import { clipped, count, visible } from "../ui/format";
import { plainWords } from "../ui/markdown";
import { warning } from "../ui/part";

const MOST_NAMED = 5;

export class Deletion {
  private resting?: Note[] | "unknown";

  constructor(readonly ids: string[]) {
    notesRestingOn(ids)
      .catch(() => "unknown" as const)
      .then((resting) => {
        this.resting = resting;
        changed();
      });
  }

  get isReady() {
    return Boolean(this.resting);
  }

  consequences() {
    const { resting: notes = [], ids } = this;
    const runs = ids.length > 1 ? "these runs" : "this run";
    if (notes === "unknown")
      return warning(`The notes could not be checked. Any that rest on ${runs} will be flagged.`);
    if (!notes.length) return nothing;
    const named = notes.slice(0, MOST_NAMED).map(({ text }) => visible(clipped(plainWords(text), 120)));
    if (notes.length > MOST_NAMED) named.push(`and ${notes.length - MOST_NAMED} more`);
    return html`<div class="note warn resting" role="alert">Deleting ${runs} flags ${count(notes.length, "note")}, which no task can then take:
      <ul>${named.map((words) => html`<li>${words}</li>`)}</ul></div>`;
  }
}
