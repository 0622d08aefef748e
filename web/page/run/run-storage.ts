/** A run as History has it, where another tab may be going on with it. */

import { type KeptRun, openRun } from "../../wearer";
import { changed } from "../ui/changes";
import type { Run } from "./run";
import { isLocked } from "./run-lock";

const WATCH_MS = 700;
export const NO_OUTPUT = { stdout: "", stderr: "", saved: [], data: null };

/** Shows its stored record, and keeps up with it while another tab goes on with the run. */
export async function watch(run: Run): Promise<KeptRun | null | undefined> {
  const elsewhere = !run.attempt && run.start ? await isLocked(run.start) : undefined;
  const kept = await stored(run);
  if (run.attempt) return kept;
  run.isElsewhere = Boolean(kept && (elsewhere ?? (await isLocked(kept.proof.start))));
  if (run.isElsewhere) setTimeout(() => watch(run), WATCH_MS);
  // Storage that is full may hold less than this tab knows.
  if (kept && !run.proof?.end && kept.proof.steps.length >= run.steps.length) showKept(run, kept);
  if (!kept && !(run.proof && kept === null)) showGone(run);
  changed();
  return kept;
}

export function watchOtherTab(run: Run) {
  if (run.id) watch(run);
  else run.notices.push("Another tab is going on with this run. Watch it from History.");
  changed();
}

/** Null if storage cannot be read. */
export function stored(run: Run) {
  return run.id ? openRun(run.id).catch(() => null) : null;
}

function showGone(run: Run) {
  const message = "That run was deleted, or is in another browser. History lists the ones here.";
  run.proof = run.start = run.parts = run.held = run.question = undefined;
  run.showOutput(NO_OUTPUT);
  Object.assign(run, { steps: [], warnings: [], asked: "" });
  run.ending = { status: "refused", exit_code: null, error: { code: "no_run", message } };
}

export function showKept(run: Run, kept: KeptRun) {
  const { status, exit_code, error, terms, parts, follows, warnings, held } = kept;
  Object.assign(run.show(kept.proof, kept), {
    ending: { status, exit_code, error },
    budget: terms.budget,
    terms: run.isElsewhere && terms.modes ? terms : undefined,
    parts,
    follows,
    warnings,
    givenWarnings: terms.warnings ?? [],
    held,
    // Only this tab knows why its last answer was refused.
    question: kept.question?.step === run.question?.step ? run.question : kept.question,
    reasoning: new Map(kept.private.map(({ n, reasoning }) => [n, reasoning])),
  });
  // A run that an earlier release stored does not say.
  run.isPrivate ||= terms.private ?? true;
}
