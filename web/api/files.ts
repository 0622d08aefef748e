/** Tells Python about attached files without reading them. */

import type { AttachedFile } from "./shapes";

const ids = new WeakMap<File, number>();
let nextId = 0;

export function describeFiles(files: File[] = []): AttachedFile[] {
  if (!Array.isArray(files) || !files.every((file) => file instanceof Blob && file.name)) {
    throw new TypeError("`grants.query` must be a list of File objects.");
  }
  return files.map((file) => {
    const id = ids.get(file) ?? nextId++;
    ids.set(file, id);
    return { id, name: file.name, size: file.size };
  });
}
