/** Playing a recording: its answer shows at once, and the replay then confirms or withdraws it. */

import { publishedFile } from "../../wearer";
import { show } from "../app/screen";
import type { Draft } from "../form/draft";
import { briefWorkDone } from "../form/turns";
import { changed } from "../ui/changes";
import { previewOf } from "./recordings";
import { Run } from "./run";

const MAX_RECORDING = 64 << 20;
/** How long a recording has the connection to itself, before Python's megabytes join it. */
const HEAD_START_MS = 1000;

async function fetchAndShow(run: Run, url?: string, using?: typeof fetch) {
  if (!url) return undefined;
  const drawer = import("../ui/markdown").catch(() => {}); // without it, the answer shows as plain text
  const file = await publishedFile(url, { limit: MAX_RECORDING, using });
  const [preview] = await Promise.all([file && previewOf(file), drawer]);
  if (!run.ending) run.preview = preview;
  changed();
  return file;
}

/** It must be a run of that very shell. */
async function check(run: Run, file?: Blob) {
  const { naming, problem } = run.draft;
  await briefWorkDone();
  if (file) return run.check(file, naming);
  const message = "Its recording could not be fetched. You can still wear it.";
  run.end({ status: "refused", exit_code: null, error: problem ?? { code: "no_recording", message } });
  changed();
}

/** Opens the run's hermit with `open`, and plays the recording at `url`, or else the one that its card names. */
export async function openAndPlay(run: Run, open: () => Promise<void>, url?: string, using?: typeof fetch) {
  const early = fetchAndShow(run, url, using);
  await Promise.race([early, new Promise((resolve) => setTimeout(resolve, HEAD_START_MS))]);
  await open();
  const { sheet } = run.draft;
  return check(run, sheet && (await (url ? early : fetchAndShow(run, sheet.recording))));
}

export async function playRecording(draft: Draft, url = draft.sheet?.recording, using?: typeof fetch) {
  const run = new Run("recording", draft);
  show({ view: "run", run });
  return check(run, await fetchAndShow(run, url, using));
}
