/** Stores a run while it happens. This is all that a run knows of storage. */

import { randomId } from "../crypto";
import type { HermitQuestion, PrivateNotes, Proof, SavedFile, StartEvent, WearEvent } from "../shapes";
import type { Result, WearOptions } from "../types";
import { announce } from "./changes";
import { database, type RunOutput, type RunRecord, storageTrouble } from "./database";
import { keepShell } from "./run-shells";
import { type RunUpdate, saveRun } from "./run-store";
import { spansOf } from "./spans";
import { discardLog, nameLog } from "./step-logs";

// Storage that is busy for longer does not hold up a run, as the worker's log has each step.
const PATIENCE_MS = 1000;
// A write costs more than a call that is answered at once, so a long burst of such calls shares its writes.
const BURST = { afterSteps: 5, quickMs: 50, writeEveryMs: 250 };

const patiently = (work: unknown) =>
  Promise.race([work, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
const headOf = ({ start, steps }: Proof) => (steps.at(-1) ?? start).hash;

export class RunWriter {
  private readonly about: Pick<RunRecord, "terms" | "spans" | "follows" | "listed">;
  private proof?: Proof;
  private privateNotes: PrivateNotes[] = [];
  private result?: Result;
  private question?: HermitQuestion;
  private output?: Omit<RunOutput, "end">;
  private id?: string;
  private announced?: string;
  private log?: string;
  private writes = Promise.resolve();
  private shellKept?: Promise<void>;
  private isQueued = false;
  private timer?: number;
  private failed = false;

  constructor(
    { follows, card, source }: WearOptions,
    private readonly tell: (event: WearEvent) => void,
  ) {
    // As JSON, since a wrong call may hold what cannot be stored.
    const listed = typeof card === "object" && source !== undefined ? { card, source } : undefined;
    this.about = JSON.parse(JSON.stringify({ terms: {}, follows, listed }));
    database().catch(() => {}); // opens while Python works; a failure is reported on the first write
  }

  /** `proof` and `privateNotes` grow as the run goes on. A resumed run goes on in the record that ends where it begins. */
  begin(proof: Proof, privateNotes: PrivateNotes[], { terms, parts }: StartEvent, shell?: Blob) {
    Object.assign(this, { proof, privateNotes });
    Object.assign(this.about, { terms, spans: spansOf(proof.start, parts) });
    const head = headOf(proof);
    this.log = nameLog(head);
    this.queue(async () => {
      this.id = (await (await database()).getKeyFromIndex("runs", "head", head)) ?? randomId();
    });
    this.write();
    // Without its shell, a run is still worth keeping.
    this.shellKept = this.writes
      .then(async () => shell && keepShell(await database(), proof.start.card.content_hash, shell))
      .catch(() => {});
  }

  /** Waits until there is a record for the log to add to. */
  async logName() {
    await patiently(this.writes);
    return this.log as string;
  }

  /** After a reload, the question is then shown without running anything. */
  async asking(question: HermitQuestion, output: Omit<RunOutput, "end">) {
    Object.assign(this, { question: { ...question, problem: "" }, output });
    this.write();
    await patiently(this.writes);
  }

  stepAdded() {
    this.question = this.output = undefined;
    const { n = 0, ms = 0 } = this.proof?.steps.at(-1) ?? {};
    if (n < BURST.afterSteps || ms > BURST.quickMs) this.write();
    else this.timer ??= setTimeout(() => this.write(), BURST.writeEveryMs);
  }

  async finish(result: Result, files: SavedFile[]) {
    if (!this.proof) return;
    const { stdout, stderr, data } = result;
    Object.assign(this, { result, output: { stdout, stderr, files, data } });
    this.write();
    this.writes.then(() => discardLog(this.log as string));
    await patiently(Promise.all([this.writes, this.shellKept]));
  }

  /** Steps that arrive during a write share the next one. */
  private write() {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isQueued) return;
    this.isQueued = true;
    this.queue(async () => {
      this.isQueued = false;
      while (!(await saveRun(await database(), this.update()))) this.id = randomId();
      announce(this.result || this.announced !== this.id ? "run" : "step", this.id as string);
      // Only now, so that an address with this id never leads to nothing.
      if (this.announced !== this.id) this.tell({ type: "kept", id: this.id as string });
      this.announced = this.id;
    });
  }

  private queue(work: () => Promise<void>) {
    this.writes = this.writes
      .then(() => (this.failed ? undefined : work()))
      .catch((error) => {
        this.failed = true;
        const lost = "so this run is not being kept in the history. Export it before you close the page.";
        this.tell({ type: "notice", message: `${storageTrouble(error)}, ${lost}` });
      });
  }

  private update(): RunUpdate {
    const [proof, result] = [this.proof as Proof, this.result];
    const { format, fingerprint, start, steps, end } = proof;
    const { status = "unfinished" as const, exit_code = null, error = null, held, warnings } = result ?? {};
    const summary = {
      ...{ id: this.id as string, format, fingerprint, start, head: headOf(proof), steps: steps.length },
      ...{
        status,
        exit_code,
        error,
        held,
        warnings,
        question: this.question,
        ...this.about,
        updated: Date.now(),
      },
    };
    return {
      summary,
      steps: [...steps],
      private: this.privateNotes,
      output: this.output && { ...this.output, end },
    };
  }
}
