/** While the wearer reads the form, a worker is made ready for the choices on it. */

import { prepare, type Sheet } from "../../wearer";
import { shownDraft, shownRun } from "../app/screen";
import { chosenBrain } from "../models/brain";
import { underWay } from "../run/run";
import { redraws } from "../ui/changes";

const SETTLED_MS = 400;
let timer: number | undefined;
let opened: Sheet | undefined;

function getReady() {
  const draft = shownDraft();
  const isBusy = shownRun()?.isLive || [...underWay].some((run) => run.attempt);
  if (!draft?.isOpen() || isBusy || draft.choices.data.isLoading || draft.file.reading) return;
  const brain = chosenBrain();
  // Only the model's origin shapes the worker, and its name may not have been typed yet.
  prepare({
    ...draft.naming,
    ...draft.choices.terms,
    brain: typeof brain === "object" ? { ...brain, model: "any" } : brain,
  });
}

redraws.add(() => {
  clearTimeout(timer);
  timer = setTimeout(getReady, SETTLED_MS);
  if (shownDraft()?.sheet !== opened) getReady();
  opened = shownDraft()?.sheet;
});
