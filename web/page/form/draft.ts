/** A hermit, and the form for its next run. A run takes a copy, so later edits never change what it shows. */

import { inspect, type Naming, type Problem, problemOf, type Sheet } from "../../wearer";
import type { Run } from "../run/run";
import { changed } from "../ui/changes";
import { loading, noteLoading } from "../ui/loading";
import { Choices } from "./choices";
import { TaskFile } from "./task-file";

export type OpenDraft = Draft & { sheet: Sheet; choices: Choices };

export class Draft {
  naming: Naming = {};
  sheet?: Sheet;
  choices?: Choices;
  problem?: Problem;
  busy = false;
  /** The ids of the notes that the wearer has ticked. */
  notes: string[] = [];
  /** Set if the task was filled in from a private run, so that it may be a document's text. */
  recalled?: { warnings: string[] };
  readonly file = new TaskFile(this);
  private latest = 0;

  constructor(public task = "") {}

  isOpen(): this is OpenDraft {
    return Boolean(this.sheet);
  }

  /** Takes over another form's task, with the document that it came from. */
  takeTask(other?: Draft) {
    this.task = other?.task ?? "";
    this.file.taken = other?.file.taken;
    this.recalled = other?.recalled;
    return this;
  }

  /** Fills an empty task with a run's. */
  recall(run: Run, task = run.task) {
    if (this.task || !task) return;
    this.task = task;
    this.recalled = run.isPrivate ? { warnings: run.givenWarnings } : undefined;
  }

  /** An edited document is still that document, until none of it is left. */
  type(task: string) {
    this.task = task;
    if (!task.trim()) this.recalled = undefined;
  }

  get mayHoldDocument() {
    return Boolean(this.file.taken ?? this.recalled);
  }

  /** About what could not be read of that document. */
  get warnings() {
    return (this.file.taken?.document ?? this.recalled)?.warnings ?? [];
  }

  /** Whether a run would be given the wearer's own material: a document, a note, or data that is no sample. */
  get isPrivate() {
    return this.mayHoldDocument || this.notes.length > 0 || this.choices?.data.areAllSamples === false;
  }

  copy() {
    const { naming, sheet, choices, notes } = this;
    return Object.assign(new Draft().takeTask(this), { naming, sheet, notes, choices: choices?.copy() });
  }

  /** Verifies the hermit. Only the newest call counts, as an older one can finish later. */
  async open(naming: Naming) {
    const mine = ++this.latest;
    Object.assign(this, { naming, busy: true, problem: undefined });
    changed();
    const outcome = await inspect({ ...naming, onEvent: noteLoading }).catch(problemOf);
    if (mine !== this.latest) return;
    if ("card" in outcome) {
      // From here on the card is the one that was shown, whatever its index says later.
      this.naming = { ...naming, card: outcome.card, source: outcome.source };
      const isSameShell = this.sheet?.card.content_hash === outcome.card.content_hash;
      this.choices = (isSameShell && this.choices?.copy(outcome)) || new Choices(outcome);
      this.sheet = outcome;
    } else Object.assign(this, { problem: outcome, sheet: undefined });
    this.busy = false;
    loading.now = undefined;
    changed();
  }
}
