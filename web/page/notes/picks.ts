/** The notes that a form offers, and the text of those that the wearer has picked. */

import { listNotes, type Note, notesText, problemOf, searchNotes } from "../../wearer";
import type { Draft } from "../form/draft";
import { changed } from "../ui/changes";

export class Picking {
  all: Note[] = [];
  /** Exactly what goes after the task. It is empty until Python has worded the present picks. */
  text = "";
  problem = "";
  showsAll = false;
  private likely: Note[] = [];
  private latest = 0;
  private work = Promise.resolve();

  constructor(
    private readonly draft: Draft,
    private readonly ask = { listNotes, searchNotes, notesText },
  ) {}

  /** A picked note stays in sight whatever the task says, and even if it is flagged since. */
  get shown() {
    const likely = this.likely.map(({ id }) => id);
    const rank = ({ id }: Note) => (likely.includes(id) ? likely.indexOf(id) : likely.length);
    return this.all
      .filter(
        (note) => this.isPicked(note) || (!note.flags.length && (this.showsAll || likely.includes(note.id))),
      )
      .sort((a, b) => rank(a) - rank(b));
  }

  get others() {
    const { shown } = this;
    return this.all.filter((note) => !shown.includes(note) && !note.flags.length);
  }

  get withheld() {
    return this.all.filter((note) => note.flags.length && !this.isPicked(note));
  }

  isPicked({ id }: Note) {
    return this.draft.notes.includes(id);
  }

  toggle(note: Note) {
    const { notes } = this.draft;
    this.draft.notes = this.isPicked(note) ? notes.filter((id) => id !== note.id) : [...notes, note.id];
    this.text = "";
    return this.refresh();
  }

  /** One at a time, as each would start a worker. Only the newest counts. */
  refresh() {
    const mine = ++this.latest;
    this.work = this.work.then(async () => {
      if (mine !== this.latest) return;
      const found = await this.look().catch((error) => ({ text: "", problem: problemOf(error).message }));
      if (mine !== this.latest) return;
      Object.assign(this, found);
      if ("all" in found)
        this.draft.notes = this.draft.notes.filter((id) => this.all.some((note) => note.id === id));
      changed();
    });
    return this.work;
  }

  private async look() {
    const { words, notes, settings } = this.draft;
    const atHand = { files: settings?.data.preview?.files };
    const all = await this.ask.listNotes(atHand);
    const likely = await this.ask.searchNotes(words, atHand);
    const picked = notes.flatMap((id) => all.find((note) => note.id === id) ?? []);
    const canGo = picked.length && picked.every(({ flags }) => !flags.length);
    return { all, likely, text: canGo ? await this.ask.notesText(picked, atHand) : "", problem: "" };
  }
}
