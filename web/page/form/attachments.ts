/** The files that a hermit may query, and how each is to be read. They stay in memory. */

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
  private readings = new Map<File, FileReading>();
  private loading?: AbortController;

  get isLoading() {
    return Boolean(this.loading);
  }

  /** For each file, the guesses that the wearer has overruled. */
  get reading() {
    return this.files.map((file) => this.readings.get(file) ?? {});
  }

  get areAllSamples() {
    return this.files.every((file) => samples.has(file));
  }

  copy() {
    const { files, preview, problem } = this;
    const copy = Object.assign(new Attachments(), { files, preview, problem });
    copy.readings = new Map(this.readings);
    if (this.loading) copy.load(files);
    return copy;
  }

  /** Two files with one name are both kept. The very same file is not attached twice. */
  add(files: File[]) {
    return this.load([
      ...this.files,
      ...files.filter((file) => !this.files.some((old) => isSame(old, file))),
    ]);
  }

  remove(file: File) {
    return this.load(this.files.filter((other) => other !== file));
  }

  overrule(file: File, reading: FileReading) {
    this.readings.set(file, reading);
    return this.load(this.files);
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
    await this.add([file]);
  }

  private async load(files: File[]) {
    this.loading?.abort();
    const mine = files.length ? new AbortController() : undefined;
    // While only a choice changes, the old preview keeps the controls for it on show.
    Object.assign(this, { preview: files === this.files ? this.preview : undefined, files, problem: "" });
    this.loading = mine;
    changed();
    if (!mine) return;
    const outcome = await attach(files, {
      reading: this.reading,
      signal: mine.signal,
      onEvent: noteLoading,
    }).then(
      (preview) => ({ preview }),
      (error) => ({ problem: problemOf(error).message }),
    );
    if (this.loading !== mine) return;
    this.loading = undefined;
    Object.assign(this, outcome);
    changed();
  }
}
