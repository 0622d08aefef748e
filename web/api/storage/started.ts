/** The memory of hermits that have started, between visits. Python decides what may be kept (core/runs/launch.py). */

import { sha256 } from "../crypto";
import { SITE } from "../site";

const MOST_BYTES = 512 << 20;

const open = async () => caches.open(`hermit-wearer:started:${SITE}`);

/** Covers the key too, so that one entry cannot stand in for another. */
const check = async (key: string, image: Blob) => `${key} ${await sha256(await image.arrayBuffer())}`;

let writing = Promise.resolve();

/** Nothing if the entry is missing or damaged, or storage is blocked. */
export async function startedMemory(key: string): Promise<Blob | undefined> {
  try {
    await writing;
    const entry = await (await open()).match(SITE + key);
    const image = await entry?.blob();
    return image && entry?.headers.get("check") === (await check(key, image)) ? image : undefined;
  } catch {
    return undefined;
  }
}

/** Where it cannot be stored, the next visit starts the hermit again. */
export function keepStarted(key: string, image: Blob) {
  writing = writing.then(() => write(key, image)).catch(() => {});
}

async function write(key: string, image: Blob) {
  const cache = await open();
  let total = image.size;
  for (const older of [...(await cache.keys())].reverse()) {
    total += Number((await cache.match(older))?.headers.get("size"));
    if (!(total <= MOST_BYTES)) await cache.delete(older);
  }
  const headers = { check: await check(key, image), size: String(image.size) };
  await cache.put(SITE + key, new Response(image, { headers }));
}
