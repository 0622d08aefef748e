/** Choosing a model: whether the chooser is open, what waits for it, and the choices that are only offered. */

import { originOf } from "../../wearer";
import type { Draft } from "../form/draft";
import { changed } from "../ui/changes";
import { brain, type Choice, choosePreset, hasSettings, lacking, setBrain } from "./brain";
import { announceChoice, elsewhere } from "./chosen-elsewhere";
import { setKey } from "./keys";
import { DIALECTS, PRESETS } from "./presets";

interface Chooser {
  /** Every way to get a model, or the settings of the one that was picked. */
  shows: "ways" | "settings";
  /** What the wearer asked for before there was a model. */
  waiting?: () => unknown;
  /** They tried to go on too soon, so the chooser says what is lacking. */
  insists?: boolean;
}

/** `now` is a new object whenever the focus should move. */
export const chooser: { now?: Chooser } = {};

function update(change: Partial<Chooser>) {
  chooser.now = { shows: hasSettings() ? "settings" : "ways", waiting: chooser.now?.waiting, ...change };
  changed();
}

export const openChooser = () => update({});
export const editBrain = (waiting: () => unknown) => update({ waiting });
export const showWays = () => update({ shows: "ways" });

export function closeChooser() {
  chooser.now = undefined;
  changed();
}

export function finishChoosing() {
  if (lacking()) return update({ insists: true });
  const waiting = chooser.now?.waiting;
  announceChoice();
  closeChooser();
  waiting?.();
}

export function pickWay(preset: string) {
  if (preset !== brain.preset) choosePreset(preset);
  if (hasSettings()) openChooser();
  else finishChoosing();
}

/** Does `action` now, or once there is a model if the hermit needs one. */
export function withModel({ sheet, settings }: Draft, action: () => unknown) {
  const needsOne = sheet?.capabilities.includes("infer") && settings?.modes.get("infer") !== "deny";
  if (needsOne && lacking()) return update({ waiting: action, insists: true });
  if (chooser.now && !lacking()) announceChoice();
  closeChooser();
  action();
}

/** An embedding page's idea of a model. It is only shown, until the reader accepts it. */
export const suggestion: { choice?: Choice } = {};

export function suggest({
  endpoint,
  model = "",
  kind,
}: {
  endpoint?: string;
  model?: string;
  kind?: string;
}) {
  const url = endpoint ?? (model ? PRESETS.ollama.url : "");
  if (!originOf(url)) return;
  const [preset, known] = Object.entries(PRESETS).find(
    ([, each]) => originOf(each.url) === originOf(url),
  ) ?? ["custom", PRESETS.custom];
  const dialect = kind && Object.hasOwn(DIALECTS, kind) ? (kind as Choice["kind"]) : known.kind;
  suggestion.choice = { preset, url, model, kind: dialect };
}

function accept(choice: Choice) {
  setBrain({ workspace: undefined, ...choice });
  finishChoosing();
}

export function acceptSuggestion() {
  const { choice } = suggestion;
  suggestion.choice = undefined;
  if (choice) accept(choice);
}

export function acceptFromElsewhere() {
  if (!elsewhere.offer) return;
  const { choice, key } = elsewhere.offer;
  elsewhere.offer = undefined;
  if (key) setKey(choice.url, key);
  accept(choice);
}
