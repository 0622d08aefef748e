/** Ties the screen to the address, so that Back, Forward and a reload all work. */

import { onStored } from "../../wearer";
import { underWay } from "../run/run";
import { watch } from "../run/run-storage";
import { linkFor } from "../share/links";
import { changed, redraws } from "../ui/changes";
import { addressOf, type Place, placeOf } from "./address";
import { type Screen, show, shown, shownRun, workshopScreen } from "./screen";
import { findScreen, sharedLinkScreen, storedScreen } from "./screens";

const MOST_KEPT = 30;
/** By the key in each history entry. A screen can hold what no address can, such as a dropped file. */
const screens = new Map<number, Screen>();
let lastWorn: Screen | undefined;

function screenAt(place: Place): Screen {
  if (place.view === "find") return findScreen(place.link, place);
  if (place.view === "run") return storedScreen(place.id);
  if (place.view === "workshop") return workshopScreen;
  return place.view === "result" ? sharedLinkScreen(place.packed) : place;
}

function placeFor(screen: Screen): Place {
  if (screen.view === "find") return { view: "find", link: screen.search.link };
  if (screen.view === "hermit") return { view: "find", link: linkFor(screen.draft) ?? {} };
  if (screen.view !== "run") return screen;
  if (screen.packed !== undefined) return { view: "result", packed: screen.packed };
  const { id, draft, kind } = screen.run;
  return id
    ? { view: "run", id }
    : { view: "find", link: linkFor(draft) ?? screen.link ?? {}, plays: kind === "recording" };
}

function remember(screen: Screen, write: "pushState" | "replaceState", address = location.href) {
  const key = Math.random();
  screens.set(key, screen);
  for (const oldest of [...screens.keys()].slice(0, -MOST_KEPT)) screens.delete(oldest);
  history[write]({ key }, "", address);
}

const hrefOf = (screen: Screen) =>
  new URL(location.pathname + addressOf(placeFor(screen)), location.href).href;

function followAddress() {
  const known = screens.get(history.state?.key);
  shown.screen = known ?? screenAt(placeOf(location));
  if (!known) remember(shown.screen, "replaceState");
  else if (known.view === "run" && known.run.id && !known.run.isLive) watch(known.run);
  changed();
}

/** A run gets its id, and a card its source, only after they are shown. */
function keepAddress() {
  const { screen } = shown;
  if (!screen || screen.view === "history" || screen.view === "notes" || screen.view === "roster") return;
  if (screen !== workshopScreen) lastWorn = screen;
  const run = shownRun();
  if (run && !run.attempt) underWay.delete(run);
  const mayChange = run?.id || (screen.view !== "find" && !location.search && !location.hash.includes("="));
  if (mayChange && screens.get(history.state?.key) === screen && hrefOf(screen) !== location.href)
    history.replaceState(history.state, "", hrefOf(screen));
}

export const showLastWorn = () => show(lastWorn ?? findScreen({}));

export function startNavigating() {
  shown.onShow = (screen) => {
    remember(screen, "pushState", hrefOf(screen));
    scrollTo(0, 0);
  };
  addEventListener("popstate", followAddress);
  onStored(({ id }) => {
    const run = shownRun();
    if (run?.id === id && !run.isLive) watch(run);
  });
  redraws.add(keepAddress);
  followAddress();
}
