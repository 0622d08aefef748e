/** Packs a Python hermit in the worker. Nothing that is packed is run. */

import { perform } from "./perform";
import { setting } from "./settings";
import type { Original } from "./shapes";
import type { ProjectFile, Watching } from "./types";

/** Where dependencies come from. Empty means micropip's own index. */
export const packageIndex = setting("package-index", "");

function file({ name, base64 }: { name: string; base64: string }) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new File([bytes], name);
}

/** Resolves to the hermit, or else to the `problem` with its files. */
export async function pack(
  files: ProjectFile[],
  options: Watching & { folder?: boolean; original?: Original } = {},
) {
  const isFile = (each: ProjectFile) => typeof each?.path === "string" && typeof each.content === "string";
  if (!Array.isArray(files) || !files.every(isFile))
    throw new TypeError("`files` must be a list of {path, content}, both texts.");
  const given = {
    files,
    package_index: String(packageIndex.get()),
    folder: Boolean(options.folder),
    original: options.original,
  };
  const { packed, problem } = await perform("pack", given, options);
  if (!packed) return { problem };
  return {
    card: packed.card,
    cardFile: new File([packed.card_text], "card.json"),
    shell: file(packed.shell),
    folder: packed.folder && file(packed.folder),
  };
}
