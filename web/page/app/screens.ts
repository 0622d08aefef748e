/** Makes the screen for a search, a hermit, a stored run or a proof. Each fills itself in as answers arrive. */

import {
  find,
  type KeptRun,
  mounts,
  type Naming,
  type Proof,
  problemOf,
  readProof,
  type VerifyOptions,
} from "../../wearer";
import { Draft } from "../form/draft";
import { Search } from "../home/search";
import { openAndPlay } from "../run/playback";
import { findDemo, namingOf, type SiteRecording, siteRecordingAt } from "../run/recordings";
import { Run, underWay } from "../run/run";
import { watch } from "../run/run-storage";
import { changed } from "../ui/changes";
import { noteLoading } from "../ui/loading";
import type { Link } from "./address";
import { glimpseOf } from "./glimpse";
import type { Screen } from "./screen";

/** A claim crosses from Python in one message. */
export const MAX_CLAIM = 64 << 20;

/** `from` fills in its form. */
export function hermitScreen(naming: Naming, from: Link | Draft = {}): Screen {
  const draft = from instanceof Draft ? new Draft().takeTask(from) : new Draft(from.task, from.inputs);
  return openIn(draft, naming);
}

function openIn(draft: Draft, naming: Naming): Screen {
  draft.wantsRecord = true;
  draft.open(naming).then(() => {
    if (!draft.isOpen()) return;
    const { tab } = draft.settings;
    if (draft.isBlank) draft.takeTask(tab.form);
    tab.form = draft;
    changed();
  });
  return { view: "hermit", draft };
}

export function recordingScreen(naming: Naming, url?: string): Screen & { view: "run" } {
  const run = new Run("recording", new Draft());
  openAndPlay(run, () => run.draft.open(naming), url);
  return { view: "run", run };
}

export const siteRecordingScreen = (listed: SiteRecording): Screen => ({
  ...recordingScreen(namingOf(listed), listed.recording),
  link: { card: listed.id },
});

interface Finding {
  /** The wearer typed it, so a mounted id means their own copy. A link means its sender's hermit. */
  typed?: boolean;
  plays?: boolean;
  shell?: Blob;
}

export function findScreen(link: Link, { typed, plays, shell }: Finding = {}): Screen {
  const screen: Screen = { view: "find", search: new Search(link) };
  async function look({ search }: Extract<Screen, { view: "find" }>) {
    const listed = plays && (await siteRecordingAt(link));
    if (listed) return become(siteRecordingScreen(listed));
    const draft = new Draft(link.task, link.inputs);
    if (link.card && !(typed || plays || shell)) showEarly(draft, search);
    const isMeant = (await mounts()).some(
      ({ id, content_hash }) => id === link.card?.trim() && (typed || link.hash === content_hash),
    );
    const naming = isMeant ? { card: link.card, hash: link.hash } : await search.look();
    if (naming) become(plays ? recordingScreen(naming) : openIn(draft, { ...naming, shell }));
    else become({ view: "find", search });
  }
  async function showEarly(draft: Draft, search: Search) {
    draft.busy = true;
    draft.glimpse = await glimpseOf(link);
    if (draft.glimpse && search.busy) become({ view: "hermit", draft });
  }
  function become(found: Screen) {
    Object.assign(screen, found);
    changed();
  }
  if (!link.card) findDemo();
  look(screen);
  return screen;
}

/** Opens a run's hermit, which going on from it needs. A proof holds only part of a card. */
export async function openHermitOf(run: Run, shell?: Blob, kept?: KeptRun) {
  const { card, datasets } = (run.proof as Proof).start;
  if (!run.parts?.carried) run.draft.recall(run);
  const essentials = { card, source: card.url && document.baseURI };
  const earlier = { ...kept?.terms, datasets };
  await run.draft.open({ ...(kept?.listed ?? essentials), shell, anywhere: true }, earlier);
  if (kept?.listed || !card.url || !run.draft.sheet) return;
  const listed = (await find(card.id).catch(() => undefined))?.cards[0];
  if (listed?.card.content_hash === card.content_hash)
    await run.draft.open({ ...listed, shell, anywhere: true }, earlier);
}

export function storedScreen(id: string): Screen {
  const here = [...underWay].find((run) => run.id === id);
  if (here) return { view: "run", run: here };
  const run = Object.assign(new Run("own", new Draft()), { id });
  watch(run).then((kept) => kept && openHermitOf(run, undefined, kept));
  return { view: "run", run };
}

async function showClaim(run: Run, file: Blob) {
  try {
    const { proof, parts, caveat, warnings, verdict } = await readProof(file, { onEvent: noteLoading });
    if (proof) Object.assign(run.show(proof), { parts, caveat, warnings });
    if (verdict) run.ending = { status: "refused", exit_code: null, error: null, verdict };
  } catch (error) {
    run.ending ??= { status: "refused", exit_code: null, error: problemOf(error) };
  }
  changed();
}

/** Somebody's shared result. Its shell is neither fetched nor run until the reader asks. */
export function claimScreen(file: Blob, shell?: Blob): Screen & { view: "run" } {
  const run = Object.assign(new Run("proof", new Draft()), { checking: { file, options: { shell } } });
  showClaim(run, file);
  return { view: "run", run };
}

export const sharedLinkScreen = (packed: string) => ({
  ...claimScreen(new Blob([`#result=${packed}`])),
  packed,
});

export async function checkProof(run: Run, file: Blob, options: VerifyOptions) {
  await run.check(file, options);
  // What could not be checked is still on show, as a claim.
  const lacking = run.ending?.verdict?.unchecked;
  if (lacking && run.proof) run.show(run.proof);
  else if ((lacking === "shell" || lacking === "memory") && file.size <= MAX_CLAIM)
    await showClaim(run, file);
  changed();
  if (run.ending?.verdict?.ok && !run.draft.sheet) await openHermitOf(run, options.shell as Blob | undefined);
}

export function proofScreen(file: Blob, options: VerifyOptions): Screen {
  const run = new Run("proof", new Draft());
  checkProof(run, file, options);
  return { view: "run", run };
}
