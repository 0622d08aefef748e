/** Keeps one whole release in Cache Storage, for worker/offline.ts to fall back on. */

import { SITE } from "./site";
import { copyCache, PAGE, RELEASE } from "./storage/copy-names";
import { deployedRelease, keptRelease, type Release } from "./storage/release";
import { keepAhead, keepExtras } from "./worker/runtime";
import { dropRuntimeBut } from "./worker/runtime-cache";

const LARGE = 150_000; // the code editor, and the model in the tab

/** A stored redirect could not answer a navigation. */
const plain = async (response: Response) => new Response(await response.blob(), response);

async function keepFiles(cache: Cache, { files }: Release, largest: number) {
  for (const [path, { integrity, size }] of Object.entries(files)) {
    // Only the icon is not named by its content.
    const held = await cache.match(SITE + path);
    if (size > largest || held?.headers.get("x-integrity") === integrity) continue;
    const get = (cache: RequestCache) => fetch(SITE + path, { integrity, cache, priority: "low" });
    const file = await plain(await get("force-cache").catch(() => get("reload")));
    file.headers.set("x-integrity", integrity);
    file.headers.delete("vary");
    await cache.put(SITE + path, file);
  }
}

/** The page goes in after all that it needs, and only then does the release before it go. */
async function adopt(cache: Cache, release: Release, script: string) {
  const page = await plain(await fetch(SITE + PAGE, { cache: "no-cache" }));
  if (!(await page.clone().text()).includes(script)) throw new Error("The site has another page by now.");
  page.headers.delete("vary");
  await cache.put(SITE + PAGE, page);
  await cache.put(SITE + RELEASE, Response.json(release));
  const wanted = [PAGE, RELEASE, ...Object.keys(release.files)];
  for (const { url } of await cache.keys()) {
    if (!wanted.includes(url.slice(SITE.length))) await cache.delete(url);
  }
  await dropRuntimeBut(release.runtime);
}

/**
 * `script` is this page's own. With `extras`, the copy also has what reads data and documents.
 * If this rejects, an earlier copy is as it was.
 */
export function keepCopy(script: string, extras: boolean) {
  return navigator.locks.request(copyCache(SITE), async () => {
    const release = await deployedRelease();
    if (!(script in release.files)) throw new Error("The site has another release by now.");
    const cache = await caches.open(copyCache(SITE));
    const earlier = await keptRelease();
    await keepFiles(cache, release, LARGE);
    await keepAhead("worker", "python", "snapshot");
    if (!earlier) await adopt(cache, release, script);
    if (extras) await keepFiles(cache, release, Infinity).then(keepExtras);
    if (earlier && JSON.stringify(earlier) !== JSON.stringify(release)) await adopt(cache, release, script);
  });
}
