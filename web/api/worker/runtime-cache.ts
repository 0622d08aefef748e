/** Runtime files, kept unpacked between visits. Where there is no Cache Storage, each visit unpacks them again. */

import { SITE } from "../site";
import { keptRelease } from "../storage/release";

const open = async () => caches.open(`hermit-wearer:runtime:${SITE}`);

export const cached = async (path: string) => (await open()).match(SITE + path);

/** `current` lists this release's files. The page's offline copy may still be of another, and need its own. */
export async function keep(path: string, file: Blob, current: string[]) {
  await (await open()).put(SITE + path, new Response(file));
  await dropRuntimeBut([...current, ...((await keptRelease())?.runtime ?? [])]);
}

export async function dropRuntimeBut(wanted: string[]) {
  const cache = await open();
  for (const { url } of await cache.keys()) {
    if (!wanted.includes(url.slice(SITE.length))) await cache.delete(url);
  }
}
