/** Asks Python for the terms of the form on show, and then has the same worker made ready for its run. */

import { prepare, problemOf, rememberedGrants, type Terms, termsOf, type WearOptions } from "../../wearer";
import { shownDraft, shownRun } from "../app/screen";
import { chosenBrain } from "../models/brain";
import { mounted } from "../roster/mounted";
import { type Run, underWay } from "../run/run";
import { changed, redraws } from "../ui/changes";
import type { OpenDraft } from "./draft";
import { briefWork } from "./turns";

export interface Forecast {
  /** Those of a new run, or of the run on show while it goes on. */
  terms?: Terms;
  /** For resuming or following up the run on show, where only that is private. */
  onward?: Terms;
  /** Why a run would be refused. */
  problem?: string;
  /** The form has changed since, so this may only hold its place. */
  isStale?: boolean;
}

const SETTLED_MS = 400;
let last: { draft?: OpenDraft; question?: string; forecast: Forecast } = { forecast: {} };
let isAsking = false;
let timer: number | undefined;
let readied: OpenDraft | undefined;

const optionsOf = (draft: OpenDraft) => ({ ...draft.settings.options, private: draft.isPrivate });
const isOnlyRunPrivate = (draft: OpenDraft, run?: Run) => Boolean(run?.isPrivate) && !draft.isPrivate;

/** All that the terms depend on. */
function questionOf(draft: OpenDraft, run?: Run) {
  const files = draft.settings.data.files.map(({ name }) => name);
  const pinned = mounted.entries.find(({ id }) => id === draft.sheet.card.id)?.content_hash;
  return JSON.stringify([optionsOf(draft), files, pinned, isOnlyRunPrivate(draft, run), rememberedGrants()]);
}

export function forecastFor(draft: OpenDraft, run?: Run): Forecast {
  if (run?.isLive && run.terms) return { terms: run.terms };
  if (last.draft !== draft) return { isStale: true };
  return { ...last.forecast, isStale: last.question !== questionOf(draft, run) };
}

async function ask(draft: OpenDraft, run?: Run) {
  const [question, needsBoth] = [questionOf(draft, run), isOnlyRunPrivate(draft, run)];
  // With the real model, each keystroke in its address would start a worker for that origin.
  const options: WearOptions = { ...draft.naming, ...optionsOf(draft), brain: async () => "" };
  let forecast: Forecast;
  isAsking = true;
  try {
    const terms = await termsOf(options);
    forecast = { terms, onward: needsBoth ? await termsOf({ ...options, private: true }) : undefined };
  } catch (error) {
    forecast = { problem: problemOf(error).message };
  }
  last = { draft, question, forecast };
  isAsking = false;
  changed();
}

/** The form on show, unless its worker has other work. */
function idleForm() {
  const draft = shownDraft();
  if (!draft?.isOpen() || isAsking || shownRun()?.isLive) return undefined;
  return draft.settings.data.hasWorker || draft.isReading ? undefined : draft;
}

function getReady() {
  const draft = idleForm();
  if (!draft || draft.settings.data.isLoading || [...underWay].some((run) => run.attempt)) return;
  const brain = chosenBrain();
  readied = draft;
  // Only the model's origin shapes the worker, and its name may not have been typed yet.
  prepare({
    ...draft.naming,
    ...optionsOf(draft),
    brain: typeof brain === "object" ? { ...brain, model: "any" } : brain,
  });
}

redraws.add(() => {
  const [run, settings] = [shownRun(), shownDraft()?.settings];
  settings?.data.readAs(settings.reading, Boolean(run?.attempt));
  const draft = idleForm();
  clearTimeout(timer);
  if (!draft) return;
  if (forecastFor(draft, run).isStale) briefWork.now = ask(draft, run);
  else if (draft !== readied) getReady();
  else timer = setTimeout(getReady, SETTLED_MS);
});
