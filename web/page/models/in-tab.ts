/** A GGUF model that runs in this tab on wllama. This module is loaded only when that is chosen. */

import { type CacheManager, Wllama } from "@wllama/wllama";
import type { BrainFunction } from "../../wearer";
import { download, runtimeFile } from "../../wearer";

const CACHE = "hermit-wearer-models";
const MAX_BYTES = 2 ** 31 - 1; // wllama's limit for one file
const CONTEXT_TOKENS = 8192;
const CURE = "Give the hermit less to do at once, or choose a larger model";
const FULL = `The prompt and the reply filled its context of ${CONTEXT_TOKENS} tokens. ${CURE}`;
// The header, and a section with one 64-bit memory of no pages.
const MEMORY64_MODULE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 5, 3, 1, 4, 0);
let loaded: Wllama | undefined;

const cache = async () => caches.open(CACHE);
const cached = (url: string) =>
  cache()
    .then((opened) => opened.match(url))
    .catch(() => undefined);

export const emptyCache = () => caches.delete(CACHE);

export async function measure(url: string): Promise<{ size: number; cached: boolean }> {
  requireEngine();
  const kept = await cached(url);
  if (kept) return { size: (await kept.blob()).size, cached: true };
  const response = await fetch(url, { method: "HEAD" }).catch(() => undefined);
  if (response?.ok) return { size: Number(response.headers.get("content-length")), cached: false };
  const why = response ? `HTTP ${response.status}` : "it is down, or refuses cross-origin reads";
  throw new Error(
    `That model cannot be fetched (${why}). Check the address, or download it and choose the file.`,
  );
}

export async function fetchModel(url: string, onProgress: (loaded: number, total: number) => void) {
  const kept = await cached(url);
  if (kept) return { blob: await kept.blob(), kept: true };
  const fetched = await download(url, { limit: MAX_BYTES, onProgress }).catch(() => undefined);
  if (!fetched?.response.ok)
    throw new Error("The download failed, or the file is over 2 GB. Try again, or choose a smaller model.");
  await requireGguf(fetched.body);
  const stored = cache().then((opened) => opened.put(url, new Response(fetched.body)));
  return {
    blob: fetched.body,
    kept: await stored.then(
      () => true,
      () => false,
    ),
  };
}

async function requireGguf(blob: Blob) {
  if (blob.size > MAX_BYTES || (await blob.slice(0, 4).text()) !== "GGUF") {
    throw new Error("That is not a GGUF file of at most 2 GB. Choose a model whose name ends in .gguf.");
  }
}

/** Asked before any download, too. */
function requireEngine() {
  const lacking = [
    "Suspending" in WebAssembly ? [] : "promise integration (JSPI)",
    WebAssembly.validate(MEMORY64_MODULE) ? [] : "64-bit memory (Memory64)",
  ].flat();
  if (lacking.length) {
    throw new Error(
      `This browser lacks WebAssembly ${lacking.join(" and ")}, which a model in the tab needs. Use a current Chrome, Edge or Firefox, or choose another model.`,
    );
  }
}

function explained(error: Error): never {
  const [, asked, held] = /\((\d+) tokens\) exceeds .*context size \((\d+)/.exec(error.message) ?? [];
  if (!asked) throw error;
  throw new Error(`This prompt has ${asked} tokens, and the model in the tab holds ${held}. ${CURE}`);
}

export async function loadModel(blob: Blob, name: string): Promise<BrainFunction> {
  await requireGguf(blob);
  requireEngine();
  await loaded?.exit();
  const engine = URL.createObjectURL(await runtimeFile("wllama", "application/wasm"));
  // We keep our own cache, as wllama's own refuses to start where storage is blocked.
  const wllama = new Wllama(
    { default: engine },
    { suppressNativeLog: true, cacheManager: {} as CacheManager },
  );
  wllama.setCompat(null); // it would otherwise turn to a CDN
  loaded = wllama;
  // Shifting would make room by dropping part of the prompt.
  await wllama
    .loadModel([blob], { n_ctx: CONTEXT_TOKENS, ctx_shift: false })
    .finally(() => URL.revokeObjectURL(engine));
  const brain: BrainFunction = async (_, { messages, signal }) => {
    const { choices, usage } = await wllama
      .createChatCompletion({ messages, abortSignal: signal })
      .catch(explained);
    return {
      text: choices[0].message.content ?? "",
      tokens_in: usage?.prompt_tokens,
      tokens_out: usage?.completion_tokens,
      finish_reason: choices[0].finish_reason ?? undefined,
      warning: choices[0].finish_reason === "length" ? FULL : undefined,
    };
  };
  return Object.assign(brain, { label: `${name} in the tab` });
}
