/** Where the page keeps a copy of itself, and the service worker finds it. */

export const copyCache = (site: string) => `hermit-wearer:copy:${site}`;
export const PAGE = "index.html";
export const RELEASE = "release.json";
