/** Loads what the embedder named: the hermit, its recording and its sample. Each can be tried again. */

import { SETTINGS, type Settings } from "../embed/messages";
import { show, shownDraft, shownRun } from "../page/app/screen";
import { keepTypedTask } from "../page/app/typed-task";
import { isSitesOwn } from "../page/form/attachments";
import { Draft } from "../page/form/draft";
import { asTyped, objectIn } from "../page/form/inputs";
import { suggest } from "../page/models/chooser";
import { openAndPlay, playRecording } from "../page/run/playback";
import { Run } from "../page/run/run";
import { watch } from "../page/run/run-storage";
import { changed } from "../page/ui/changes";
import { carrier } from "../wearer";
import { embedder, fetchByEmbedder } from "./embedder";
import { keepWaitingRun, type WaitingRun } from "./waiting-run";

/** A recording is shown alone until the reader asks to try it. */
export const view = { onlyRecording: false };

let settings: Settings = {};
let base = "";

/** The embedder fetches whatever this site does not publish, so it learns nothing by naming an address. */
function source(given: string) {
  const url = URL.canParse(given, base) ? new URL(given, base).href : "about:invalid";
  return [url, isSitesOwn(url) ? undefined : fetchByEmbedder] as const;
}

function loadRecording() {
  const draft = shownDraft();
  if (draft && settings.recording) playRecording(draft, ...source(settings.recording));
}

function loadSample() {
  const draft = shownDraft();
  if (settings.dataset && draft?.isOpen() && draft.sheet.capabilities.includes("query"))
    draft.settings.data.addSample(...source(settings.dataset));
}

async function loadHermit(waiting?: WaitingRun) {
  const { card, index, task, hash, endpoint, model, kind } = settings;
  const inputs = objectIn(settings.inputs ?? "{}");
  const typed = Object.entries(inputs ?? {}).map(([name, value]) => [name, asTyped(value)]);
  const draft = new Draft(task, Object.fromEntries(typed));
  show({ view: "hermit", draft });
  if (!card) {
    const message = "This widget names no hermit. Its page must give it a `card`.";
    draft.problem = { code: "no_card", message };
    return changed();
  }
  if (!inputs) {
    const message =
      'This widget\'s `inputs` cannot be read. Its page must give a JSON object, such as `{"tone": "kind"}`.';
    draft.problem = { code: "bad_input", message };
    return changed();
  }
  async function openHermit() {
    await draft.open({ card, index, hash, base });
    if (!draft.isOpen()) return;
    suggest({ endpoint, model, kind }); // only now, since a browser that is too old has been told so
    changed();
    loadSample();
  }
  if (waiting) {
    const run = Object.assign(new Run("own", draft), waiting);
    show({ view: "run", run });
    return Promise.all([watch(run), openHermit()]);
  }
  if (!settings.recording) return openHermit();
  const run = new Run("recording", draft);
  show({ view: "run", run });
  return openAndPlay(run, openHermit, ...source(settings.recording));
}

export function open(given: Settings, pageBase: string) {
  settings = Object.fromEntries(SETTINGS.map((name) => [name, String(given[name] ?? "") || undefined]));
  base = pageBase;
  // For this page's widget alone, since its page is given the output.
  const widget = JSON.stringify([embedder.origin, base, settings]);
  keepTypedTask(`task:${widget}`);
  const waiting = keepWaitingRun(`run:${widget}`);
  if (embedder.origin !== origin) Object.assign(carrier, { origin: embedder.origin, fetch: fetchByEmbedder });
  view.onlyRecording = Boolean(settings.recording) && !waiting;
  return loadHermit(waiting);
}

/** The loads that failed. Running them again keeps whatever the reader has typed. */
export function failedLoads(): (() => unknown)[] {
  const [draft, run] = [shownDraft(), shownRun()];
  if (draft?.problem) return settings.card ? [loadHermit] : [];
  const data = draft?.settings?.data;
  const lacksRecording = settings.recording && run?.kind === "recording" && run.status === "refused";
  const lacksSample = settings.dataset && data?.problem && !data.files.length;
  return [...(lacksRecording ? [loadRecording] : []), ...(lacksSample ? [loadSample] : [])];
}
