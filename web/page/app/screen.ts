/** What is on show. The page ties this to its address, and the widget's frame does not. */

import type { Draft } from "../form/draft";
import type { Search } from "../home/search";
import type { Run } from "../run/run";
import { changed, until } from "../ui/changes";
import type { Link } from "./address";

/** What was last packed there, and its run, which shows beside the editor. */
interface Workshop {
  view: "workshop";
  draft?: Draft;
  run?: Run;
}

export const workshopScreen: Workshop = { view: "workshop" };

export type Screen =
  | { view: "find"; search: Search }
  | { view: "hermit"; draft: Draft }
  // `link` names the hermit in the address until it has been opened.
  | { view: "run"; run: Run; packed?: string; link?: Link }
  | Workshop
  | { view: "history" | "notes" | "roster" };

export const shown: { screen?: Screen; onShow?: (screen: Screen) => void } = {};

export function show(screen: Screen) {
  shown.screen = screen;
  shown.onShow?.(screen);
  changed();
}

export function showRun(run: Run) {
  if (shown.screen !== workshopScreen) return show({ view: "run", run });
  workshopScreen.run = run;
  changed();
}

export const shownRun = () =>
  shown.screen?.view === "run" || shown.screen?.view === "workshop" ? shown.screen.run : undefined;

export const shownDraft = () =>
  shownRun()?.draft ??
  (shown.screen?.view === "hermit" || shown.screen?.view === "workshop" ? shown.screen.draft : undefined);

function isOpening() {
  const { screen } = shown;
  return screen?.view === "find"
    ? Boolean(screen.search.link.card) && screen.search.busy
    : shownDraft()?.busy;
}

/** The form on show, once a hermit that is on its way has come. */
export async function openedForm() {
  await until(() => !isOpening());
  const draft = shownDraft();
  return draft?.isOpen() ? draft : undefined;
}
