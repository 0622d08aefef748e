/** Collects what a worker reports, so that a run's record outlives a worker that was ended. */

import type { OutputEvent, PrivateNotes, Proof, SavedFile, Step, WearEvent } from "../shapes";

const OUTPUT_BATCH_MS = 30;

export class Transcript {
  readonly output = { stdout: "", stderr: "" };
  /** As Python last reported it. */
  proof: Proof | null = null;
  givenWarnings: string[] = [];
  readonly privateNotes: PrivateNotes[] = [];
  readonly files = new Map<string, SavedFile>();
  private readonly steps: Step[] = [];
  private lastCall = 0;
  private batch: OutputEvent[] = [];
  private timer?: number;

  constructor(private readonly listener?: (event: WearEvent) => void) {}

  add(event: WearEvent) {
    if (event.type === "output") return this.addOutput(event);
    if (event.type === "file") this.files.set(event.file.name, event.file);
    if ("private" in event && event.private) this.privateNotes.push(event.private);
    // Earlier steps count only once they have all arrived, so that a Stop cannot leave half of them.
    if (event.type === "earlier") return void this.steps.push(event.step);
    if (event.type === "start") {
      const { type: _, parts: __, terms, ...proof } = event;
      this.proof = { ...proof, steps: this.steps };
      this.givenWarnings = terms?.warnings ?? [];
      event.steps = [...this.steps];
    }
    if (event.type === "step" && this.proof) {
      this.steps.push(event.step);
      this.proof.fingerprint = event.fingerprint;
    }
    if (event.type === "call") {
      // A call is announced again after each need that it raises.
      if (event.n === this.lastCall) return;
      this.lastCall = event.n;
    }
    this.flush();
    this.tell(event);
  }

  flush() {
    clearTimeout(this.timer);
    for (const event of this.batch.splice(0)) this.tell(event);
  }

  private addOutput(event: OutputEvent) {
    this.output[event.stream] += event.text;
    const last = this.batch.at(-1);
    if (!last) this.timer = setTimeout(() => this.flush(), OUTPUT_BATCH_MS);
    if (last?.stream === event.stream) last.text += event.text;
    else this.batch.push(event);
  }

  private tell(event: WearEvent) {
    try {
      this.listener?.(event);
    } catch (error) {
      reportError(error); // a listener's fault must not cost the run
    }
  }
}
