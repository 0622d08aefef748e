/** The model that the wearer has chosen, for every hermit. A first visitor has none. */

import type { Brain, BrainFunction, Endpoint, Prompt } from "../../wearer";
import { BY_HAND, companion, originOf, setting, withScheme } from "../../wearer";
import { changed } from "../ui/changes";
import { hadKey, keyFor } from "./keys";
import { allowsOwnPython, brainSource, ownPython, pythonBrain } from "./own-python";
import { PRESETS } from "./presets";

export type Choice = Pick<Endpoint, "kind" | "url" | "model" | "workspace"> & { preset: string };

const stored = setting<Partial<Choice>>("brain", { preset: "" });
const lastUsed = setting<Record<string, Choice>>("endpoints", {});
export const brain: Choice = { preset: "custom", kind: "openai", url: "", model: "", ...stored.get() };

/** It was chosen on an earlier visit, and its code was not remembered. */
export const isCodeForgotten = brain.preset === "python" && !brainSource();

/** Brains that had to be loaded first, by preset. */
export const loadedBrains: Record<string, BrainFunction | undefined> = {};

export const local: { offers?: Awaited<ReturnType<typeof companion>> } = {};

export async function meetCompanion() {
  local.offers = await companion();
  if (local.offers?.brain) brain.preset = "command";
  changed();
}

export function setBrain(change: Partial<Choice>) {
  stored.set(Object.assign(brain, change));
  if (brain.preset !== "python") ownPython.rest?.();
  if (brain.preset in PRESETS) lastUsed.set({ ...lastUsed.get(), [brain.preset]: { ...brain } });
  changed();
}

export function choosePreset(preset: string) {
  const { kind, url } = PRESETS[preset] ?? brain;
  setBrain({
    preset,
    kind,
    url,
    model: "",
    workspace: undefined,
    ...(lastUsed.get()[preset] as Partial<Choice>),
  });
}

/** Whether the chosen way has anything to fill in or load. */
export const hasSettings = () =>
  brain.preset in PRESETS || ["tab", "built-in", allowsOwnPython && "python"].includes(brain.preset);

export type Lack = "way" | "endpoint" | "key" | "model" | "load" | "code";

/** The first thing that keeps the choice from answering. */
export function lacking(): Lack | undefined {
  const { preset, url, model } = brain;
  if (preset === "hand" || (preset === "command" && local.offers?.brain)) return undefined;
  if (!hasSettings()) return "way";
  if (preset === "python") return brainSource().trim() ? undefined : "code";
  if (!(preset in PRESETS)) return loadedBrains[preset] ? undefined : "load";
  if (!originOf(url)) return "endpoint";
  // A proxy in a provider's place may hold the key itself.
  const isProvider = PRESETS[preset].group === "Hosted" && originOf(url) === originOf(PRESETS[preset].url);
  if ((isProvider || hadKey(url)) && !keyFor(url)) return "key";
  return model.trim() ? undefined : "model";
}

export const chosenEndpoint = (): Endpoint => ({
  ...brain,
  url: withScheme(brain.url),
  key: keyFor(brain.url),
});

export const nameOf = (chosen: Brain) =>
  typeof chosen === "function" ? chosen.label : `${chosen.model} at ${originOf(chosen.url)}`;

type AskWearer = (prompt: Prompt & { request: string }) => Promise<string>;

const byHand = (ask?: AskWearer): BrainFunction =>
  Object.assign((request: string, prompt: Prompt) => ask?.({ ...prompt, request }) ?? Promise.resolve(""), {
    label: BY_HAND,
  });
const notLoaded: BrainFunction = () => Promise.reject(new Error("no model is ready. Choose one on the form"));

/** `askWearer` is how a run gets a reply that is typed by hand. */
export function chosenBrain(askWearer?: AskWearer): Brain {
  if (brain.preset in PRESETS) return chosenEndpoint();
  if (brain.preset === "command" && local.offers?.brain)
    return { kind: "openai", tools: "prompt", ...local.offers.brain };
  if (brain.preset === "python") return pythonBrain();
  return brain.preset === "hand" ? byHand(askWearer) : (loadedBrains[brain.preset] ?? notLoaded);
}
