/** A hermit, and the form for its next run. A run reads it once, as it starts. */

import { inspect, type Naming, type Problem, problemOf, type Sheet } from "../../wearer";
import type { Glimpse } from "../app/glimpse";
import type { Run } from "../run/run";
import { changed } from "../ui/changes";
import { loading, noteLoading } from "../ui/loading";
import { givenIn, holdsOwnDocument, type Inputs, isGiven } from "./inputs";
import { type Earlier, Settings } from "./settings";
import { TaskFile } from "./task-file";

export type OpenDraft = Draft & { sheet: Sheet; settings: Settings };

export class Draft {
  naming: Naming = {};
  /** Stands in for the sheet while that is being checked. */
  glimpse?: Glimpse;
  sheet?: Sheet;
  settings?: Settings;
  problem?: Problem;
  busy = false;
  /** Set on the hermit's own page. A recording or a widget does not wait for its results and reviews. */
  wantsRecord = false;
  /** The ids of the notes that the wearer has ticked. */
  notes: string[] = [];
  /** Set if the task was filled in from a private run, so that it may be a document's text. */
  recalled?: { warnings: string[] };
  readonly file = new TaskFile(this);
  /** The file that is being read for a named input, by that input's name. */
  readonly reading = new Map<string, { name: string; stop: AbortController }>();
  private latest = 0;

  /** For a card with named inputs, the form moves any task into them. */
  constructor(
    public task = "",
    public inputs: Inputs = {},
  ) {}

  get isBlank() {
    return !this.task && !Object.values(this.inputs).some(isGiven);
  }

  get isReading() {
    return Boolean(this.file.reading) || this.reading.size > 0;
  }

  /** The named inputs that a run would get. */
  get given() {
    return givenIn(this.inputs, this.sheet?.inputs ?? []);
  }

  /** What notes are searched by. */
  get words() {
    return this.task || Object.values(this.given).join(" ");
  }

  isOpen(): this is OpenDraft {
    return Boolean(this.sheet);
  }

  /** Takes over another form's task and inputs, with the document that it came from. */
  takeTask(other?: Draft) {
    this.task = other?.task ?? "";
    this.inputs = other?.inputs ?? {};
    this.file.taken = other?.file.taken;
    this.recalled = other?.recalled;
    return this;
  }

  /** Fills an empty form with a run's task. */
  recall({ task, isPrivate, givenWarnings }: Run) {
    if (!this.isBlank || !task) return;
    this.task = task;
    this.recalled = isPrivate ? { warnings: givenWarnings } : undefined;
  }

  /** An edited document is still that document, until none of it is left. */
  type(task: string) {
    this.task = task;
    if (!task.trim()) this.recalled = undefined;
  }

  /** Whether text that looks typed may have come from a document. */
  get mayQuoteDocument() {
    return Boolean(this.file.taken ?? this.recalled);
  }

  get mayHoldDocument() {
    return this.mayQuoteDocument || holdsOwnDocument(this.inputs);
  }

  /** About what could not be read of that document. */
  get warnings() {
    return (this.file.taken?.document ?? this.recalled)?.warnings ?? [];
  }

  /** Whether a run would be given the wearer's own material: a document, a note, or data that is no sample. */
  get isPrivate() {
    return this.mayHoldDocument || this.notes.length > 0 || this.settings?.data.areAllSamples === false;
  }

  /** Verifies the hermit. Only the newest call counts, as an older one can finish later. */
  async open(naming: Naming, earlier?: Earlier) {
    const mine = ++this.latest;
    Object.assign(this, { naming, busy: true, problem: undefined });
    changed();
    const outcome = await inspect({ ...naming, trackRecord: this.wantsRecord, onEvent: noteLoading }).catch(
      problemOf,
    );
    if (mine !== this.latest) return;
    if ("card" in outcome) {
      // From here on the card is the one that was shown, whatever its index says later.
      this.naming = { ...naming, card: outcome.card, source: outcome.source };
      this.settings = new Settings(outcome, earlier);
      this.sheet = outcome;
    } else Object.assign(this, { problem: outcome, sheet: undefined });
    this.busy = false;
    loading.now = undefined;
    changed();
  }
}
