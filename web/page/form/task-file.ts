/** The document that a draft's task came from. Its text is the task, and what was typed is kept aside. */

import { problemOf, readDocument, type TaskDocument } from "../../wearer";
import { changed } from "../ui/changes";
import { loading, noteLoading } from "../ui/loading";

export interface Taken {
  name: string;
  document: TaskDocument;
  /** The task before it came. */
  typed: string;
}

export class TaskFile {
  taken?: Taken;
  reading?: { name: string; stop: AbortController };
  problem = "";

  constructor(private readonly form: { task: string; recalled?: object }) {}

  /** The task changes only if the file can be read. */
  async read([file, ...others]: File[]) {
    this.cancel();
    if (others.length) {
      this.problem = "A task takes one document at a time. Choose one of those files.";
      return changed();
    }
    const mine = { name: file.name, stop: new AbortController() };
    this.reading = mine;
    changed();
    const outcome = await readDocument(file, { signal: mine.stop.signal, onEvent: noteLoading }).catch(
      problemOf,
    );
    if (this.reading !== mine) return;
    this.reading = loading.now = undefined;
    if ("text" in outcome) {
      this.taken = { name: file.name, document: outcome, typed: this.taken?.typed ?? this.form.task };
      this.form.task = outcome.text;
    } else this.problem = outcome.message;
    changed();
  }

  cancel() {
    if (this.reading) loading.now = undefined;
    this.reading?.stop.abort();
    this.reading = undefined;
    this.problem = "";
  }

  /** Makes `task` the task in the document's place. By default, that is what was typed before. */
  remove(task?: string) {
    this.cancel();
    this.form.task = task ?? this.taken?.typed ?? "";
    if (task !== undefined) this.form.recalled = undefined;
    this.taken = undefined;
  }

  putTypedFirst() {
    if (this.taken) this.form.task = `${this.taken.typed.trimEnd()}\n\n${this.form.task}`;
  }
}
