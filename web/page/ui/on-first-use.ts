/** Parts whose code is fetched when they are first wanted, by which time the site may be out of reach. */

import { html, nothing } from "lit";
import { until } from "lit/directives/until.js";
import { missingPart } from "../../wearer";
import { loadProgress } from "./load-progress";
import { failure } from "./part";

/** Call it once for each failure, and not at each redraw: it has the page ask the site what is wrong. */
export const notLoaded = (what: string) => missingPart(what).message;

/** Gives a function that draws `content` once `load` has succeeded, or else says that it has not. */
export function onFirstUse(
  what: string,
  load: () => Promise<unknown>,
  content: unknown,
  meanwhile = (): unknown => loadProgress(`Opening the ${what}`),
) {
  let drawn: Promise<unknown> | undefined;
  return () => {
    drawn ??= load().then(
      () => content,
      () => failure(notLoaded(what)),
    );
    return html`${until(drawn, meanwhile())}`;
  };
}

/** To be drawn beside the element that `load` defines, which is empty until then. */
const definer = (what: string, load: () => Promise<unknown>) =>
  onFirstUse(what, load, nothing, () => nothing);

export const loadReplyForm = definer("form", () => import("../run/reply-form"));
export const loadConversation = definer("hermit's question", () => import("../run/conversation"));
export const loadTrackRecord = definer("results and reviews", () => import("../form/track-record"));
export const loadHandedBack = definer("hermit's result", () => import("../run/handed-back"));
