/** The changes to a draft's named inputs, and what Python has said of them. */

import { checkInputs, type InputField, problemOf, readDocument } from "../../wearer";
import type { OpenDraft } from "../form/draft";
import { type HeldDocument, type Inputs, isGiven, takesDocuments, type Value, valueIn } from "../form/inputs";
import { briefWork } from "../form/turns";
import { changed } from "../ui/changes";
import { clipped } from "../ui/format";
import { loading, noteLoading } from "../ui/loading";
import { inputsFrom, inputsInTask } from "./fillings";

export class Entries {
  /** By name: why Python refused a value, why a file was not read, and what the hermit would get. */
  problems = new Map<string, string>();
  readonly unread = new Map<string, string>();
  readAs = new Map<string, string>();
  /** What is wrong with no one input. */
  problem = "";
  /** The wearer has tried to start, so a blank is a problem too. */
  private insists = false;

  constructor(private readonly draft: OpenDraft) {}

  get fields() {
    return this.draft.sheet.inputs;
  }

  text(field: InputField) {
    return valueIn(this.draft.inputs, field) as string | undefined;
  }

  documents(field: InputField) {
    return (valueIn(this.draft.inputs, field) ?? []) as HeldDocument[];
  }

  has(field: InputField) {
    return isGiven(valueIn(this.draft.inputs, field));
  }

  /** The names whose values have no place in this form. */
  get strays() {
    const { inputs, given } = this.draft;
    return Object.keys(inputs).filter((name) => isGiven(inputs[name]) && !Object.hasOwn(given, name));
  }

  set({ name }: InputField, value: Value) {
    const { draft } = this;
    draft.inputs = { ...draft.inputs, [name]: value };
    for (const said of [this.problems, this.unread, this.readAs]) said.delete(name);
    if (draft.isBlank) draft.recalled = undefined;
  }

  /** Starts again from a card's example, or from nothing. */
  reset(example: object = {}) {
    for (const field of this.fields) this.cancel(field);
    Object.assign(this.draft, { inputs: inputsFrom(this.fields, example, true), recalled: undefined });
    Object.assign(this, { problems: new Map(), readAs: new Map(), problem: "", insists: false });
    this.unread.clear();
  }

  /** Moves a task into the fields. It may be a link's, an earlier run's, or the text of a dropped file. */
  takeTask() {
    const { draft, fields } = this;
    if (draft.file.taken) draft.recalled = { warnings: draft.warnings };
    const placed = inputsInTask(fields, draft.task, draft.inputs, !draft.recalled);
    this.problem = placed ? "" : "This hermit takes no task in words and no document. Fill in its fields.";
    draft.inputs = { ...draft.inputs, ...placed };
    draft.task = "";
    draft.file.taken = undefined;
    if (draft.isBlank) draft.recalled = undefined;
  }

  /** Files that were dropped on no field go to those that have room, in order. */
  async place(files: File[]) {
    const left = [...files];
    const shares = this.fields
      .filter((field) => takesDocuments(field) && !this.draft.reading.has(field.name))
      .filter((field) => field.kind === "documents" || !this.has(field))
      .map((field) => [field, left.splice(0, field.kind === "document" ? 1 : left.length)] as const);
    this.problem = left.length
      ? `No field is free for ${clipped(left[0].name, 80)}. Drop it on the document that it should replace.`
      : "";
    changed();
    for (const [field, share] of shares) if (share.length) await this.read(field, share);
  }

  /** The field changes only for a file that can be read. */
  async read(field: InputField, files: File[]) {
    const { reading } = this.draft;
    const isOne = field.kind === "document";
    const refusals = [];
    if (isOne && files.length > 1) refusals.push("This takes one document. Choose one of those files.");
    else if (!isOne && reading.has(field.name))
      refusals.push("Another file is still being read. Add these when it is done.");
    else
      for (const file of files) {
        this.cancel(field);
        const mine = { name: file.name, stop: new AbortController() };
        reading.set(field.name, mine);
        changed();
        const watching = { signal: mine.stop.signal, onEvent: noteLoading };
        const outcome = await readDocument(file, watching).catch(problemOf);
        if (reading.get(field.name) !== mine) return;
        reading.delete(field.name);
        loading.now = undefined;
        if ("text" in outcome) this.add(field, { ...outcome, name: file.name });
        else refusals.push(outcome.message);
      }
    if (refusals.length) this.unread.set(field.name, refusals.join(" "));
    changed();
  }

  cancel({ name }: InputField) {
    this.draft.reading.get(name)?.stop.abort();
    if (this.draft.reading.delete(name)) loading.now = undefined;
  }

  /** It replaces samples and a copy of itself, which would otherwise be counted with it. */
  add(field: InputField, added: HeldDocument) {
    const isReplaced = ({ name, text, isSample }: HeldDocument) =>
      field.kind === "document" || isSample || (name === added.name && text === added.text);
    for (const old of this.documents(field).filter(isReplaced)) this.remove(field, old);
    this.set(field, [...this.documents(field), added]);
  }

  remove(field: InputField, gone: HeldDocument) {
    const { draft } = this;
    // An earlier run keeps its documents' warnings in one list.
    draft.recalled &&= { warnings: draft.warnings.filter((each) => !each.startsWith(`“${gone.name}”: `)) };
    this.set(
      field,
      this.documents(field).filter((each) => each !== gone),
    );
  }

  /** Gives whether the inputs, as they are by then, can start a run. */
  check(insists = false) {
    this.insists ||= insists;
    const verdict = briefWork.now.then(() => this.ask());
    briefWork.now = verdict.then(changed);
    return verdict;
  }

  private async ask(): Promise<boolean> {
    const { draft, fields } = this;
    const asked: Inputs = draft.inputs;
    const outcome = await checkInputs(draft.sheet.card, draft.given).catch(problemOf);
    if (draft.inputs !== asked) return this.ask();
    if (!("problems" in outcome)) {
      this.problem = outcome.message;
      return false;
    }
    const problems = Object.entries(outcome.problems);
    this.problems = new Map(problems.filter(([name]) => this.insists || Object.hasOwn(draft.given, name)));
    this.readAs = new Map(Object.entries(outcome.read));
    // A link may spell a choice in any way that Python reads, and a control has only one.
    for (const field of fields.filter(({ kind }) => kind === "boolean" || kind === "choice")) {
      const spelled = this.readAs.get(field.name);
      if (spelled && this.has(field) && spelled !== this.text(field)) this.set(field, spelled);
    }
    return !problems.length;
  }
}

const entries = new WeakMap<OpenDraft, Entries>();

export function entriesOf(draft: OpenDraft) {
  if (!entries.has(draft)) entries.set(draft, new Entries(draft));
  return entries.get(draft) as Entries;
}
