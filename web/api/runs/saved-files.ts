/** The files that a hermit handed back, as a caller gets them. */

import type { SavedFile } from "../shapes";

/** At an object URL, an SVG would be a page of our origin, with its scripts. Bytes of no type are only saved. */
const typeFor = ({ type }: SavedFile) => (type === "image/svg+xml" ? "application/octet-stream" : type);

export function fileOf(saved: SavedFile) {
  const binary = atob(saved.base64);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new File([bytes], saved.name, { type: typeFor(saved) });
}

export const filesByName = (saved: Iterable<SavedFile>): Record<string, File> =>
  Object.fromEntries([...saved].map((each) => [each.name, fileOf(each)]));
