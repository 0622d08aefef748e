/**
 * Fetches Python once for all of a page's workers, which may reach only their model.
 * We compress its files ourselves, as many static hosts would not. The checksum also catches a wrong or cut file.
 */

import type { Boot, Library } from "../../../worker/messages";
import { sha256 } from "../crypto";
import { WearerError } from "../errors";
import { missing } from "../missing";
import { arriving } from "../net/download";
import { SITE } from "../site";
import { cached, keep } from "./runtime-cache";
import { trackDownload } from "./runtime-progress";
import { unpackXz } from "./xz";

type Name =
  | ("worker" | "brain" | "unpacker" | "wllama")
  | ("python" | "snapshot" | "stdlib" | "wearer" | "kit" | `bundle-${string}`);

/** Filled in by the build. Each file is compressed by us, as many static hosts would not do it. */
declare const RUNTIME_FILES: Record<Name, { path: string; size: number; digest: string; isXz: boolean }>;

/** What was read for the checksum, until its first use, since reading takes longer than hashing. */
const justRead = new WeakMap<Blob, ArrayBuffer>();

export function takeBytes(file: Blob) {
  const bytes = justRead.get(file);
  justRead.delete(file);
  return bytes ?? file;
}

const isWhole = async (name: Name, bytes: ArrayBuffer) =>
  (await sha256(bytes)) === RUNTIME_FILES[name].digest;

/** A damaged copy counts as none, and the download then replaces it. */
async function fromCache(name: Name) {
  const kept = await (await cached(RUNTIME_FILES[name].path))?.blob();
  const bytes = await kept?.arrayBuffer();
  if (!(kept && bytes && (await isWhole(name, bytes)))) return;
  if (name === "python" || name === "snapshot") justRead.set(kept, bytes);
  return kept;
}

async function keepIfWhole(name: Name, file: Blob) {
  const current = Object.values(RUNTIME_FILES).map((each) => each.path);
  if (await isWhole(name, await file.arrayBuffer())) await keep(RUNTIME_FILES[name].path, file, current);
}

/** Unpacks as it arrives. */
async function fromSite(name: Name, type: string, isAwaited = true) {
  const { path, size, isXz } = RUNTIME_FILES[name];
  const onProgress = isAwaited ? trackDownload(size) : () => {};
  let why = "the connection failed";
  try {
    // Whatever else the page asks for is small, and somebody is waiting to see it.
    const [{ response, pieces }, script] = await Promise.all([
      arriving(SITE + path, { onProgress, init: { priority: "low" } }),
      isXz && unpacker(),
    ]);
    why = response.ok
      ? "the server sent something else in its place, or only a part"
      : `HTTP ${response.status}`;
    const stream = script ? unpackXz(pieces, script) : pieces.pipeThrough(new DecompressionStream("gzip"));
    return await new Response(stream, { headers: { "content-type": type } }).blob();
  } catch (error) {
    throw error instanceof WearerError || !isAwaited ? error : missing(notLoaded(name, why).message);
  } finally {
    onProgress(size); // a failed file is no longer awaited either
  }
}

const PURPOSES: Partial<Record<Name, string>> = {
  wllama: "The model's engine",
  kit: "What packs and unpacks Python hermits",
  "bundle-large": "The larger runtime of Python hermits",
};

function notLoaded(name: Name, why: string) {
  const what = PURPOSES[name] ?? (name.startsWith("bundle-") ? "The reader of documents" : "Python");
  const next =
    "Check your connection, and reload in case the site was updated. If that does not help, its owner must deploy it again.";
  const message = `${what} could not be loaded from ${RUNTIME_FILES[name].path} (${why}). ${next}`;
  return new WearerError("runtime_failed", message);
}

/** Each download, until its file is stored. */
const storing = new Map<Name, Promise<void>>();

function fetchAndKeep(name: Name, type: string, isAwaited?: boolean) {
  const file = fromSite(name, type, isAwaited);
  const stored = file.then(
    (whole) => keepIfWhole(name, whole).catch(() => {}),
    () => void storing.delete(name),
  );
  storing.set(name, stored);
  return file;
}

export async function unpacked(name: Name, type = ""): Promise<Blob> {
  await storing.get(name);
  const kept = await fromCache(name).catch(() => undefined);
  return kept ?? fetchAndKeep(name, type);
}

/** Rejects unless each file is then in the cache. */
export async function keepAhead(...names: Name[]) {
  for (const name of names) {
    const { path } = RUNTIME_FILES[name];
    const isNew = !(await cached(path)) && !storing.has(name);
    if (isNew) await fetchAndKeep(name, /^(worker|brain)$/.test(name) ? "text/javascript" : "", false);
    await storing.get(name);
    if (!(await cached(path))) throw new Error(`${path} could not be kept.`);
  }
}

/** All but what packs a hermit or runs a model in the tab, which are large, and kept once they are used. */
export const keepExtras = () =>
  keepAhead(
    ...(Object.keys(RUNTIME_FILES) as Name[]).filter(
      (name) => !/^(kit|bundle-large|wllama|unpacker)$/.test(name),
    ),
  );

async function compiledPython(wasm: Blob) {
  const file = takeBytes(wasm);
  const bytes = file instanceof Blob ? await file.arrayBuffer() : file;
  return WebAssembly.compile(bytes).catch((error) => {
    throw notLoaded("python", `this browser cannot compile it: ${error.message}`);
  });
}

/** Keeps a success, and lets a failure be tried again. */
function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}

const unpacker = once(() => unpacked("unpacker", "text/javascript"));

export const library = once(async (): Promise<Library> => {
  const [stdlib, wearer] = await Promise.all([unpacked("stdlib"), unpacked("wearer")]);
  return { stdlib, wearer };
});

export const kit = once(() => unpacked("kit"));

const bundles: Record<string, () => Promise<Blob>> = {};

/** A zip of Python modules that few visits need. */
export function bundle(name: string) {
  bundles[name] ??= once(() => unpacked(`bundle-${name}`));
  return bundles[name]();
}

export const workerScript = once(async () => {
  requireFeatures();
  return unpacked("worker", "text/javascript");
});

let arrival: Promise<void> | undefined;

export const runtime = once(async (): Promise<Boot & { snapshot?: Blob }> => {
  requireFeatures();
  const wasm = unpacked("python");
  const memory = unpacked("snapshot").catch(() => undefined); // Python can boot without it, only slowly
  arrival = Promise.allSettled([wasm, memory]).then(() => {});
  const [python, snapshot] = await Promise.all([wasm.then(compiledPython), memory]);
  return { python, snapshot };
});

/** Python has yet to be compiled by then, but no longer needs the connection. */
export function runtimeArrived() {
  runtime().catch(() => {}); // whoever boots it reports that
  return arrival;
}

export function requireFeatures() {
  const needed = ["WebAssembly", "Worker", "DecompressionStream", "Atomics"];
  const missing = needed.find((name) => !Reflect.get(globalThis, name));
  if (missing) throw unsupportedBrowser(missing);
  if (!AbortSignal.any) throw unsupportedBrowser("AbortSignal.any");
  if (!URL.canParse) throw unsupportedBrowser("URL.canParse");
}

function unsupportedBrowser(lack: string) {
  const next = "Use a current Chrome, Edge, Firefox or Safari, outside any lockdown mode.";
  return new WearerError("unsupported_browser", `This browser lacks ${lack}, which a wearer needs. ${next}`);
}
