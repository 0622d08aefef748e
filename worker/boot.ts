/**
 * Starts Pyodide from files that the page hands over, so that a worker needs no access to our site.
 * Its API for snapshots is private, so its version is pinned, and a plain boot takes over if a snapshot fails.
 */

import { loadPyodide, type PyodideAPI, type PyodideConfig } from "pyodide";
// @ts-expect-error Emscripten's output has no types
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import type { Boot, Library } from "./messages";
import { CONFIG, STDLIB_PATH, WEARER_PATH } from "./python-setup.mjs";
import { STATIC_BYTES, unpack } from "./snapshot-format.mjs";

export async function boot(
  { python, snapshot, library }: Boot,
  env: object = CONFIG.env,
): Promise<PyodideAPI> {
  const bytes = snapshot instanceof Blob ? snapshot.arrayBuffer() : snapshot;
  const saved = bytes && Promise.resolve(bytes).then(unpack);
  let restore = async () => {};
  // loadPyodide fetches and compiles its own files, and never settles if that fails. We stand in for both.
  const failed = new Promise<never>((_, reject) => {
    globalThis.fetch = async (url) => new Response(String(url).endsWith(".zip") ? library?.stdlib : null);
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const instantiating = WebAssembly.instantiate(python, imports);
      instantiating.catch(reject);
      const instance = await instantiating;
      const memory = instance.exports.memory as WebAssembly.Memory;
      const pristine = new Uint8Array(memory.buffer.slice(0, STATIC_BYTES));
      restore = async () => (await saved)?.restore(memory, pristine);
      return { module: python, instance };
    };
  });
  const config = {
    ...CONFIG,
    env,
    indexURL: "https://unused.invalid/",
    // Given only the header, Pyodide restores its JavaScript side, and leaves the memory to us.
    _loadSnapshot: saved?.then(({ header }) => header),
    async createPyodideModule(settings: object) {
      const module = await withAdaptersShared(() => createPyodideModule(settings));
      await restore();
      return module;
    },
  };
  const pyodide = await Promise.race([loadPyodide(config as PyodideConfig), failed]);
  if (library) await install(pyodide, library);
  return pyodide;
}

/** Emscripten compiles a tiny adapter for each of some 250 JavaScript functions, and most are identical. */
async function withAdaptersShared<T>(work: () => Promise<T>): Promise<T> {
  const { Module } = WebAssembly;
  const compiled: Record<string, WebAssembly.Module> = {};
  WebAssembly.Module = new Proxy(Module, {
    construct: (_, [bytes]) => (compiled[bytes.join()] ??= new Module(bytes)),
  });
  try {
    return await work();
  } finally {
    WebAssembly.Module = Module;
  }
}

/** A snapshot holds no files. These are needed only for modules that it does not hold either. */
export async function install(pyodide: PyodideAPI, { stdlib, wearer }: Library) {
  pyodide.FS.writeFile(STDLIB_PATH, new Uint8Array(await stdlib.arrayBuffer()));
  pyodide.FS.writeFile(WEARER_PATH, new Uint8Array(await wearer.arrayBuffer()));
  pyodide.pyimport("sys").path_importer_cache.clear();
}
