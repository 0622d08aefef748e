/** The wearer's brain.py. Only its editor sets it. It may hold a key, so it is stored only on request. */

import type { BrainFault } from "../../../worker/messages";
import { type BrainFunction, lacks, setting } from "../../wearer";

export const BRAIN_FILE = "brain.py";
/** The page round a widget could talk a reader into pasting code there. */
export const allowsOwnPython = window === top;

const stored = setting("brain-source", "");
let typed: string | undefined;

/** `fault` is the last call's, while the source is still the one that it came from. */
export const ownPython: { fault?: BrainFault; rest?: () => void } = {};

export const brainSource = () => (allowsOwnPython ? (typed ?? String(stored.get())) : "");
export const isSourceRemembered = () => Boolean(stored.get());

/** Says whether the source is kept as asked. */
export function setBrainSource(source: string, remember = isSourceRemembered()) {
  if (source !== brainSource()) ownPython.fault = undefined;
  typed = source;
  // An emptied editor is still one that is remembered.
  if (remember && stored.set(source || "\n")) return true;
  if (isSourceRemembered()) stored.set("");
  return !remember;
}

/** It keeps the source of this moment, so that typing cannot reach a run. */
export function pythonBrain() {
  const source = brainSource();
  const think = async (
    _: string,
    { prompt, signal }: Pick<Parameters<BrainFunction>[1], "prompt" | "signal">,
  ) => {
    const { ask, rest } = await import("./python-worker").catch(lacks("runner of brain.py"));
    Object.assign(ownPython, { fault: undefined, rest });
    const reply = await ask(source, prompt, signal);
    if (typeof reply === "string") return reply;
    if (source === brainSource()) ownPython.fault = reply;
    throw new Error(reply.failure);
  };
  return Object.assign(think, { label: BRAIN_FILE });
}
