/** Tells the embedding page when a run starts and ends, and its output if nothing of the reader's went into it. */

import { shownRun } from "../page/app/screen";
import type { Run } from "../page/run/run";
import { tell } from "./embedder";

let started: Run | undefined;

/** Called on every change of state. A resumed run starts and ends again. */
export function report() {
  const run = shownRun();
  if (!run) return;
  const about = { card: run.draft.sheet?.card.id ?? "", recording: run.kind === "recording" };
  if (run.attempt && started !== run) {
    started = run;
    tell({ type: "hermit-start", detail: { ...about, status: "running" } });
  } else if (!run.attempt && started === run) {
    started = undefined;
    const { status, stdout, warnings, ending, readsReadersOwn } = run;
    tell({
      type: "hermit-done",
      detail: {
        ...about,
        status,
        ...(!readsReadersOwn && { exit_code: ending?.exit_code, stdout, warnings }),
      },
    });
  }
}
