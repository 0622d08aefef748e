/** Files that were dropped on the page or picked. */

import { openRun, PROOF_ELEMENT } from "../../wearer";
import { giveToForm } from "../form/form-files";
import { Search } from "../home/search";
import { openedForm, show, shownDraft, shownRun } from "./screen";
import {
  checkProof,
  claimScreen,
  findScreen,
  hermitScreen,
  MAX_CLAIM,
  openHermitOf,
  proofScreen,
} from "./screens";

const MAX_PARSED = 16 << 20;
const PROOF_KEYS = ["format", "fingerprint", "start", "steps"];

/** A data file can have any one of a proof's keys. */
async function isProof(file: File) {
  if (/\.run( ?\(\d+\))?\.json$/i.test(file.name)) return true;
  if (/^\s*\{\s*"format":\s*\d+,\s*"fingerprint"/.test(await file.slice(0, 100).text())) return true;
  const parsed = file.size <= MAX_PARSED && (await new Response(file).json().catch(() => undefined));
  return PROOF_KEYS.every((key) => parsed?.[key] !== undefined);
}

const isSharedResult = async (page: File) =>
  page.size > MAX_CLAIM || (await page.text()).includes(PROOF_ELEMENT);

const isCard = async (json: File) =>
  json.size <= MAX_PARSED && (await json.text()).includes('"content_hash"');

export async function openShell(shell: File) {
  const [run, draft] = [shownRun(), shownDraft()];
  // A run on show may be waiting for just this file.
  if (run?.checking && !run.isLive && !run.ending?.verdict?.ok)
    return checkProof(run, run.checking.file, { ...run.checking.options, shell });
  if (run?.proof && !draft?.sheet)
    return openHermitOf(run, shell, run.id ? await openRun(run.id) : undefined);
  // A card that is already open checks the file. One made up for an earlier file has nothing to say.
  show(hermitScreen(draft?.naming.source ? { ...draft.naming, shell } : { shell }, draft));
}

/** A shell, a card, a proof or a shared result opens wherever it lands. An open hermit takes all else. */
export async function openFiles(files: File[], dropped?: { onTask: boolean }) {
  const shell = files.find((file) => /\.wasm$/i.test(file.name));
  const json = files.find((file) => /\.json$/i.test(file.name));
  const page = files.find((file) => /\.html?$/i.test(file.name));
  if (page && (await isSharedResult(page))) return show(claimScreen(page, shell));
  if (json && (await isProof(json))) return show(proofScreen(json, { shell }));
  // A table can have a card's keys too.
  const mayBeData = dropped && shownDraft()?.sheet?.capabilities.includes("query");
  const opensAnother = shell || (json && !mayBeData && (await isCard(json)));
  const form = opensAnother ? undefined : await openedForm();
  if (form) return giveToForm(form, files, Boolean(dropped?.onTask));
  if (page && !opensAnother) return show(claimScreen(page));
  if (json && json.size <= MAX_PARSED) return show(findScreen({ card: await json.text() }, { shell }));
  if (shell) return openShell(shell);
  const message =
    "Choose a hermit's .wasm file, its card as .json, a .run.json proof, or a shared result's .html. For a document, open a hermit first, and drop it on the task.";
  show({
    view: "find",
    search: Object.assign(new Search({}), { busy: false, problem: { code: "bad_file", message } }),
  });
}
