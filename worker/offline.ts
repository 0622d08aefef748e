/**
 * The service worker. Where the site fails to give one of the page's own files, it gives the copy that the page kept.
 *
 * Every wall inherits it, and what it fetches is under no wall's policy. So it never touches a request made by
 * `fetch` or XHR, which is all that a hermit, a model or the companion gets. It stores nothing, and knows no release.
 */

import { copyCache, PAGE } from "../web/api/storage/copy-names";

// TypeScript's types for service workers cannot be loaded beside the DOM's.
interface WorkerEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: unknown): void;
  addRoutes?(routes: object[]): Promise<void>;
}
declare const registration: ServiceWorkerRegistration;
declare const clients: { claim(): Promise<void> };
declare function skipWaiting(): Promise<void>;
declare function addEventListener(type: string, listener: (event: WorkerEvent) => void): void;

const SITE = registration.scope;
const PATIENCE_MS = 5000;

const kept = (path: string) => caches.match(SITE + path, { cacheName: copyCache(SITE) }).catch(() => {});
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

let isSilent = false;

function patienceFor({ cache }: Request, path: string) {
  if (path !== PAGE) return isSilent ? 0 : PATIENCE_MS;
  // Who reloads may be after a new release, however slow the site is.
  return cache === "default" ? PATIENCE_MS : 4 * PATIENCE_MS;
}

async function siteOrCopy(request: Request, path: string, isGood: (response: Response) => boolean) {
  const fromSite = fetch(request);
  const answer = await Promise.race([fromSite.catch(() => "down"), pause(patienceFor(request, path))]);
  if (path === PAGE) isSilent = !answer;
  return answer instanceof Response && isGood(answer) ? answer : ((await kept(path)) ?? fromSite);
}

/** A port on localhost, above all, goes to some other program sooner or later. */
async function leaveIfReplaced(page: Response) {
  if (page.ok && !(await page.clone().text()).includes("<wearer-app"))
    await Promise.all([registration.unregister(), caches.delete(copyCache(SITE))]);
}

// Some hosts answer for a missing file with a page.
const isFile = ({ ok, headers }: Response) => ok && !headers.get("content-type")?.includes("html");

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(SITE)) return;
  const path = request.url.slice(SITE.length).replace(/[?#].*/, "") || PAGE;
  if (request.destination === "document" && path === PAGE) {
    const page = siteOrCopy(request, path, ({ status }) => status < 500);
    event.waitUntil(page.then(leaveIfReplaced).catch(() => {}));
    event.respondWith(page);
  } else if (/^(script|style|image)$/.test(request.destination) && /^(assets\/|icon\.svg$)/.test(path))
    event.respondWith(siteOrCopy(request, path, isFile));
});

addEventListener("install", (event) => {
  // Where a browser can, it then sends a run's requests without waking this worker.
  event.addRoutes?.([{ condition: { requestDestination: "" }, source: "network" }]).catch(() => {});
  skipWaiting();
});

addEventListener("activate", (event) => event.waitUntil(clients.claim()));
