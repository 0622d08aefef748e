/** The files that a hermit may query, and their preview. They stay in memory. */

import {
  attach,
  carrier,
  type FileReading,
  type Preview,
  problemOf,
  publishedFile,
  SITE,
} from "../../wearer";
import { changed } from "../ui/changes";
import { noteLoading } from "../ui/loading";
import { briefWorkDone } from "./turns";

const MAX_SAMPLE = 64 << 20;
const samples = new WeakSet<File>();

/** Among the files that this site publishes. A server may take an escaped slash as a way out of their folder. */
export const isSitesOwn = (url: string) => url.startsWith(`${SITE}hermits/`) && !/%2f|%5c/i.test(url);

const isSame = (a: File, b: File) =>
  a.name === b.name && a.size === b.size && a.lastModified === b.lastModified;

export class Attachments {
  files: File[] = [];
  preview?: Preview;
  problem = "";
  /** Whether loading has got as far as Python. */
  hasWorker = false;
  private asked = { files: this.files, reading: "[]" };
  private loading?: AbortController;

  get isLoading() {
    return Boolean(this.loading);
  }

  get areAllSamples() {
    return this.files.every((file) => samples.has(file));
  }

  /** Two files with one name are both kept. The very same file is not attached twice. */
  add(files: File[]) {
    this.files = [...this.files, ...files.filter((file) => !this.files.some((old) => isSame(old, file)))];
    changed();
  }

  remove(file: File) {
    this.files = this.files.filter((other) => other !== file);
    changed();
  }

  async addSample(url: string, using?: typeof fetch) {
    this.problem = "";
    changed();
    // A card's address gets no cookies, which could make it a way to read a reader's private files.
    const body = await publishedFile(url, {
      limit: MAX_SAMPLE,
      using,
      init: using ? {} : { credentials: "omit" },
    });
    if (!body) {
      this.problem = "The sample could not be fetched, or is over 64 MB. Attach a file of your own.";
      return changed();
    }
    const last = new URL(url).pathname.split("/").pop() ?? "";
    const name = new URLSearchParams(`n=${last.replaceAll("&", "%26")}`).get("n") || "sample";
    const file = new File([body], name, { lastModified: 0 });
    // Any other address might be one that only this wearer may read, such as a server on the reader's computer.
    const { href } = new URL(url);
    if (using || href.startsWith(`${carrier.origin}/`) || isSitesOwn(href)) samples.add(file);
    this.add([file]);
  }

  /** Brings the preview up to date. That of files which a run is using stays as the run reads them. */
  async readAs(reading: FileReading[], isInUse: boolean) {
    const { files } = this;
    const areSame = files === this.asked.files;
    if (areSame && (isInUse || JSON.stringify(reading) === this.asked.reading)) return;
    this.asked = { files, reading: JSON.stringify(reading) };
    this.loading?.abort();
    const mine = files.length ? new AbortController() : undefined;
    // While only a choice changes, the old preview keeps the controls for it on show.
    Object.assign(this, { preview: areSame ? this.preview : undefined, problem: "", hasWorker: false });
    this.loading = mine;
    await briefWorkDone();
    if (!mine || this.loading !== mine) return;
    this.hasWorker = true;
    const outcome = await attach(files, {
      reading,
      signal: mine.signal,
      onEvent: noteLoading,
    }).then(
      (preview) => ({ preview }),
      (error) => ({ problem: problemOf(error).message }),
    );
    if (this.loading !== mine) return;
    Object.assign(this, outcome, { loading: undefined, hasWorker: false });
    changed();
  }
}
