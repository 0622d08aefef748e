/** Everything that can be learned about a hermit without running it. These reject with a WearerError. */

import { describeFiles } from "./files";
import { named, perform } from "./perform";
import { mounts, throughRoster } from "./storage/mounts";
import { recordAttached } from "./storage/sightings";
import type { Endpoint, Naming, Watching, WearOptions } from "./types";

/** Takes an id, a card's URL, card JSON or words. With no text, lists this site's hermits. */
export async function find(text = "", options: Naming = {}) {
  const mounted = (await mounts()).map(({ card, source }) => ({ card, source }));
  return perform("find", { ...named(options), text: String(text), mounted }, options);
}

async function about<K extends "doctrine" | "source" | "project">(operation: K, asked: Naming) {
  const options = await throughRoster(asked);
  return perform(operation, named(options), options);
}

export async function inspect(asked: Naming & { trackRecord?: boolean }) {
  const options = await throughRoster(asked);
  return perform("inspect", { ...named(options), track_record: Boolean(asked.trackRecord) }, options);
}

export const doctrine = (options: Naming) => about("doctrine", options);

/** A Python hermit's files, made safe to read, if its runtime is the one that we know. */
export const source = (options: Naming) => about("source", options);

/** The author's files of a Python hermit, byte for byte, as `pack` takes them. */
export const project = (options: Naming) => about("project", options);

/** What a run would say of each named input, by name. Documents must have been read. */
export const checkInputs = (card: object, inputs: Record<string, unknown>, options: Watching = {}) =>
  perform("check_inputs", { card: { ...card }, inputs }, options);

/** Reads files as `grants.query` would, and gives their tables. A run with the same File objects reuses the work. */
export async function attach(files: File[], options: Watching & Pick<WearOptions, "reading"> = {}) {
  const preview = await perform(
    "attach",
    { files: describeFiles(files), reading: options.reading },
    { ...options, grants: { query: files } },
  );
  await recordAttached(preview.files);
  return preview;
}

/** Lists an endpoint's models, or says why it cannot be used. With `think`, the model also answers once. */
export const testConnection = (brain: Endpoint, options: Watching & { think?: boolean } = {}) =>
  perform("connect", { brain, think: Boolean(options.think) }, { ...options, brain });
