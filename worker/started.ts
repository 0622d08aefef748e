/** Copies of a guest's whole memory, which are too large to pass through Python. */

import type { FromWorker } from "./messages";

const PAGE_BYTES = 1 << 16;

export const started = {
  imageOf: (memory: WebAssembly.Memory) => memory.buffer.slice(0),

  restore(memory: WebAssembly.Memory, image: ArrayBuffer) {
    memory.grow((image.byteLength - memory.buffer.byteLength) / PAGE_BYTES);
    new Uint8Array(memory.buffer).set(new Uint8Array(image));
  },

  /** The page stores it, as this worker may be ended at any moment. */
  keep: (key: string, image: ArrayBuffer) =>
    postMessage({ key, image: new Blob([image]) } satisfies FromWorker),
};
