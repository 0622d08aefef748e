/** The few things that Python cannot do for itself, or not quickly enough. */

import type { PyBuffer } from "pyodide/ffi";
import type { Stream } from "../web/api/shapes";
import { guest } from "./guest";
import type { FromWorker } from "./messages";
import { started } from "./started";
import { logLine } from "./step-log";
import { send } from "./xhr";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

let sleeper: Int32Array | undefined;

export const post: (message: FromWorker) => void = (message) => postMessage(message);

export const bridge = {
  ...guest,
  ...started,
  send,

  emit: (event: string) => post({ event }),

  emitStep(event: string) {
    logLine(event);
    post({ event });
  },

  // Posted at once: a guest that prints and then spins gives us no later chance.
  write: (stream: Stream, text: string) => post(stream === "stdout" ? text : { stream, text }),

  read: (bytes: Blob | ArrayBuffer) =>
    bytes instanceof Blob ? new FileReaderSync().readAsArrayBuffer(bytes) : bytes,

  sleep(seconds: number) {
    // SharedArrayBuffer needs cross-origin isolation, and a shared wasm memory does not.
    sleeper ??= new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);
    Atomics.wait(sleeper, 0, 0, seconds * 1000);
  },

  /** Copies between a guest's memory and Python's `scratch`. A view dies when its memory grows. */
  window(memory: WebAssembly.Memory, scratch: PyBuffer) {
    let inside = new Uint8Array(0);
    let host: Uint8Array = inside;
    const refresh = () => {
      if (!inside.length) inside = new Uint8Array(memory.buffer);
      if (host.length) return;
      const view = scratch.getBuffer("u8");
      host = view.data as Uint8Array;
      view.release(); // the engine keeps the buffer alive and in place
    };
    return {
      size: () => memory.buffer.byteLength,
      pull(at: number, length: number) {
        refresh();
        host.set(inside.subarray(Number(at), Number(at) + length));
      },
      push(at: number, length: number) {
        refresh();
        inside.set(host.subarray(0, length), Number(at));
      },
    };
  },
};
