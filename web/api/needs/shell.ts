/** Gets the bytes of a shell for Python, which decides whether they are the right ones. */

import { sha256 } from "../crypto";
import { relay } from "../net/companion";
import { NoResponse } from "../net/download";
import { downloadPublished } from "../net/published";
import type { Failure, Fetched, RelayNeed, ShellNeed } from "../shapes";
import { mountedShell, mounts } from "../storage/mounts";
import { keptShell } from "../storage/run-shells";
import type { Caller } from "./caller";

type Wanted = Pick<ShellNeed, "pin" | "url">;

const MOST_KEPT = 4;
const MOST_UNASKED = 64 << 20;
const downloaded = new Map<string, Fetched>();
const keyOf = ({ pin, url }: Wanted) => `${pin} ${url}`;
const supplied = new WeakMap<Blob, Fetched>();
/** Downloads that nobody has asked for yet. Whoever does is told of their progress. */
const ahead = new Map<string, { ended: Promise<unknown>; listener: Caller }>();
let lastNeed: ShellNeed | undefined;

function joined(parts: Uint8Array[], size: number) {
  const whole = new Uint8Array(size);
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

async function hashed(source: Blob, parts?: Uint8Array[]): Promise<Fetched> {
  const bytes = parts ? joined(parts, source.size) : await source.arrayBuffer();
  // A file on disk can change after it was hashed. A copy cannot.
  const attachment = source instanceof File ? new Blob([bytes]) : source;
  return { status: 200, url: "", headers: {}, attachment, digest: await sha256(bytes) };
}

function remembered(wanted: Wanted, shell: Fetched) {
  if ((shell.digest ?? wanted.pin) === wanted.pin) downloaded.set(keyOf(wanted), shell);
  for (const oldest of [...downloaded.keys()].slice(0, -MOST_KEPT)) downloaded.delete(oldest);
  return shell;
}

async function fromCaller(shell: Blob | BufferSource, limit: number): Promise<Fetched> {
  const source = shell instanceof Blob ? shell : new Blob([shell]);
  if (source.size > limit) throw new NoResponse("too_large");
  const held = supplied.get(source) ?? (await hashed(source));
  supplied.set(source, held);
  return held;
}

async function fromNetwork(need: ShellNeed, caller: Caller): Promise<Fetched | Failure> {
  if (!need.url) return { failure: "absent" };
  const { response, body, parts } = await downloadPublished(need.url, {
    limit: need.limit,
    init: { signal: caller.signal, cache: "no-cache" },
    onProgress: (loaded, total) => caller.onEvent?.({ type: "loading", what: "shell", loaded, total }),
  });
  if (!response.ok) return { status: response.status, url: "", headers: {}, attachment: body };
  return remembered(need, await hashed(body, parts));
}

/** A mounted copy serves any card that pins the same bytes, so its host may be down. */
async function fromStorage({ pin, kept }: ShellNeed): Promise<Fetched | undefined> {
  const entry = (await mounts()).find(({ content_hash }) => content_hash === pin);
  const stored = entry ? await mountedShell(entry.id) : kept && pin ? await keptShell(pin) : undefined;
  const held = stored && (await hashed(stored));
  // Without a digest it might be damaged, which only the resolver's own question allows for.
  return held?.digest === pin || kept ? held : undefined;
}

async function fromEarlierDownload(need: ShellNeed, { onEvent }: Caller) {
  const begun = ahead.get(keyOf(need));
  if (begun) {
    begun.listener.onEvent = onEvent;
    await begun.ended;
  }
  return downloaded.get(keyOf(need));
}

function announced(answer: Fetched | Failure, caller: Caller) {
  if ("status" in answer && answer.status === 200) caller.onShell?.(answer.attachment);
  return answer;
}

export async function provideShell(need: ShellNeed, caller: Caller): Promise<Fetched | Failure> {
  lastNeed = need;
  try {
    // A need that says where to look is for another shell: that of an earlier run in a proof's evidence.
    const answer =
      caller.shell && !need.url && !need.kept
        ? await fromCaller(caller.shell, need.limit)
        : ((await fromEarlierDownload(need, caller)) ??
          (await fromStorage(need)) ??
          (await fromNetwork(need, caller)));
    return announced(answer, caller);
  } catch (error) {
    return { failure: error instanceof NoResponse ? error.kind : "missing" };
  }
}

/** A form's card is checked, prepared and run, and each time Python needs the same of us. */
export function foreseenShell(caller: Caller): [ShellNeed, Fetched] | undefined {
  const { card, shell, proof } = caller;
  const pin = typeof card === "object" && card && "content_hash" in card ? card.content_hash : undefined;
  if (!lastNeed || shell || proof) return;
  const held = downloaded.get(keyOf(lastNeed));
  if (!pin || held?.digest !== pin) return;
  announced(held, caller);
  return [lastNeed, held];
}

/** Has a shell at hand for when Python asks for it. */
export async function fetchShell(wanted: Wanted) {
  const listener = {};
  const ended = provideShell({ kind: "shell", ...wanted, limit: MOST_UNASKED, kept: false }, listener);
  ahead.set(keyOf(wanted), { ended, listener });
  await ended;
  ahead.delete(keyOf(wanted));
}

/** One hop on the way to a shell that the companion fetches. */
export async function relayShell(need: RelayNeed, caller: Caller): Promise<Fetched | Failure> {
  const answer = downloaded.get(keyOf(need)) ?? (await relay(need, caller.signal));
  const isNew = "status" in answer && answer.status === 200 && !answer.digest;
  return announced(isNew ? remembered(need, await hashed(answer.attachment)) : answer, caller);
}
