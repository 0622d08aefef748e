/**
 * Runs the guest that Python has linked. No Python frame is below it, so where the browser can suspend
 * WebAssembly (JSPI), the guest waits for an answer in place.
 */

import type { Need } from "../web/api/shapes";
import { type DirectOutput, DirectWriter } from "./direct-output";

/** Gives a result, HALT, or the JSON of a need, after which it must be called again. */
type HostFunction = (...args: unknown[]) => number | string;
type Entry = () => number | undefined;

const { Suspending, promising } = WebAssembly as {
  Suspending?: new (call: (...args: unknown[]) => unknown) => WebAssembly.ImportValue;
  promising?: (start: Entry) => () => Promise<ReturnType<Entry>>;
};
const [HALT, SUCCESS] = [-1, 0];
const unwind = new Error("unwound by the host");

let start: Entry | undefined;
let returned: number | undefined;
let meet: (need: Need) => Promise<void>;
let writer: DirectWriter | undefined;
let trap = "";
let fault: { error: unknown } | undefined;

/** A fault of ours must not pass for the hermit's, which would seal it into a proof. */
function blameHost(error: unknown): never {
  fault ??= { error };
  throw unwind;
}

function callHost(call: HostFunction, args: unknown[]): number | Promise<number> {
  let result: number | string;
  try {
    result = fault ? HALT : call(...args);
  } catch (error) {
    blameHost(error);
  }
  if (result === HALT) throw unwind;
  if (typeof result === "number") return result;
  return meet(JSON.parse(result)).then(() => callHost(call, args), blameHost);
}

export async function runGuest(meetNeed: typeof meet) {
  const enter = start as Entry;
  [start, meet, trap] = [undefined, meetNeed, ""];
  try {
    returned = await (promising?.(enter) ?? enter)();
  } catch (thrown) {
    trap = thrown instanceof Error ? thrown.message || "trap" : "an uncaught exception";
  }
  if (fault) throw fault.error;
  writer?.report();
  writer = undefined;
}

export const guest = {
  waitsInPlace: Boolean(Suspending),

  link(imports: WebAssembly.Imports, module: string, name: string, call: HostFunction, waits: boolean) {
    const answer: HostFunction = (...args) => {
      if (name !== "fd_write") writer?.report();
      else if (writer?.write(args as number[])) return SUCCESS;
      return call(...args);
    };
    const linked = (...args: unknown[]) => callHost(answer, args);
    imports[module] ??= {};
    imports[module][name] = waits && Suspending ? new Suspending(linked) : linked;
  },

  writeDirectly(memory: WebAssembly.Memory, room: DirectOutput["room"], taken: DirectOutput["taken"]) {
    writer = new DirectWriter({ room, taken }, memory, (text) => postMessage(text));
  },

  holdGuest(entry: Entry) {
    start = entry;
  },

  returned: () => returned,

  /** The engine's words, if the last guest trapped. */
  trap: () => trap,
};
