/** What a build says of itself, on the site and in the copy that this browser keeps. */

import { SITE } from "../site";
import { copyCache, RELEASE } from "./copy-names";

/** Written by scripts/bundle.mjs. */
export interface Release {
  /** By path. The name of each script depends on all that it can load. */
  files: Record<string, { integrity: string; size: number }>;
  runtime: string[];
}

export const deployedRelease = async (): Promise<Release> =>
  (await fetch(SITE + RELEASE, { cache: "no-cache" })).json();

export const keptRelease = async (): Promise<Release | undefined> =>
  (await caches.match(SITE + RELEASE, { cacheName: copyCache(SITE) }))?.json();
