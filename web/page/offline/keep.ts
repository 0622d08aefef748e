/** Makes the page ready for a visit without a network, while nothing else is going on. */

import { html, nothing } from "lit";
import { keepCopy, onStored, pythonRuntime, SITE } from "../../wearer";
import { shownDraft } from "../app/screen";
import { mounted } from "../roster/mounted";
import { underWay } from "../run/run";
import { changed } from "../ui/changes";
import { checkSite, ownScript, site } from "./site-notice";

const QUIET_MS = 2000;
const RECHECK_MS = 600_000;
const WORDS = {
  fetching: "Fetching what this page needs to open without a network…",
  ready: "This page now opens without a network, and runs these hermits with a model on this computer.",
  failed: "This page could not keep all that it needs without a network. It tries again at your next visit.",
  refused: "This browser lets the page keep no copy of itself, so opening it takes a network.",
};

let state: keyof typeof WORDS | undefined;
let [isWaiting, lastTime] = [false, 0];

const isBusy = () => shownDraft()?.busy || [...underWay].some((run) => run.attempt && !run.needsWearer);

const succeeds = async (work: Promise<unknown>) =>
  (await Promise.allSettled([work]))[0].status === "fulfilled";

async function quiet() {
  do await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
  while (isBusy());
}

function become(next: typeof state) {
  state = next;
  if (mounted.entries.length) changed();
}

async function register() {
  await navigator.serviceWorker.register(`${SITE}offline.js`);
  await navigator.serviceWorker.ready;
}

async function keep() {
  if (isWaiting) return;
  isWaiting = true;
  await quiet();
  await pythonRuntime().catch(() => {});
  if (isBusy()) await quiet();
  [isWaiting, lastTime] = [false, Date.now()];
  if (!(await checkSite())) return;
  // Only one who mounts a hermit has asked for the several megabytes more.
  const extras = mounted.entries.length > 0;
  if (!(await succeeds(register()))) return become("refused");
  if (extras && state !== "ready") become("fetching");
  const isKept = await succeeds(keepCopy(ownScript(), extras));
  if (extras) become(isKept ? "ready" : "failed");
}

export function keepForOffline() {
  if (window !== top) return;
  keep();
  onStored(({ what }) => what === "mount" && state !== "ready" && keep());
  addEventListener("online", keep);
  // A tab can stay open for weeks.
  addEventListener("visibilitychange", () => {
    if (!document.hidden && (site.state === "unreachable" || Date.now() - lastTime > RECHECK_MS)) keep();
  });
}

export const readiness = () =>
  state && mounted.entries.length ? html`<p class="quiet">${WORDS[state]}</p>` : nothing;
