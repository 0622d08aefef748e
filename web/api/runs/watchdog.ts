/** Keeps the guest's time from outside its worker, where a spinning guest cannot stall it. */

import { WearerError } from "../errors";
import type { WearEvent } from "../types";

export class Watchdog {
  /** Whether the guest has the processor, and is not waiting for a reply. */
  computing = false;
  private left?: number;
  private since?: number;
  private timer?: number;
  private overrun?: WearerError;

  constructor(private readonly expire: (reason: WearerError) => void) {}

  notice(event: WearEvent) {
    if (["starting", "running", "step", "call"].includes(event.type)) this.computing = event.type !== "call";
    if ("overrun" in event)
      this.overrun = new WearerError(event.overrun.code, event.overrun.message, "failed");
    if (event.type === "starting") {
      this.arm(event.seconds * 1000);
    } else if (event.type === "running") {
      // After a pause the guest first repeats work that has been counted. That is bounded, but free.
      if (this.left !== undefined) return this.arm(event.seconds * 1000);
      this.left = event.seconds * 1000;
      this.count();
    } else if (event.type === "step" || (event.type === "call" && event.counts)) {
      this.count();
    } else if (event.type === "call") {
      this.halt();
    }
  }

  halt() {
    clearTimeout(this.timer);
    if (this.since !== undefined && this.left !== undefined) this.left -= performance.now() - this.since;
    this.since = undefined;
  }

  private count() {
    this.arm();
    this.since = performance.now();
  }

  private arm(milliseconds?: number) {
    this.halt();
    this.timer = setTimeout(() => this.overrun && this.expire(this.overrun), milliseconds ?? this.left);
  }
}
