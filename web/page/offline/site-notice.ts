/** Says when the site is out of reach, or has moved on to another release than this tab's. */

import { html, nothing } from "lit";
import { download, onMissing, SITE } from "../../wearer";
import { changed } from "../ui/changes";

export const ownScript = () =>
  (document.querySelector("script[src*='assets/']") as HTMLScriptElement).src.slice(SITE.length);

export const site: { state: "current" | "updated" | "unreachable" } = { state: "current" };

/** Asks what a reload would give. A page's script is named by all that it can load. */
export async function checkSite() {
  const page = await download(origin + location.pathname, {
    init: { cache: "no-store" },
    patience: 10,
  }).catch(() => {});
  const [text, before] = [
    page && page.response.status < 500 ? await page.body.text() : undefined,
    site.state,
  ];
  site.state = text === undefined ? "unreachable" : text.includes(ownScript()) ? "current" : "updated";
  if (site.state !== before) changed();
  return site.state === "current";
}

onMissing.add(checkSite);
addEventListener("online", () => site.state === "unreachable" && checkSite());

/** Without the site, a reload might give the browser's error page, so none is offered. */
function notice(whileUnreachable: unknown) {
  if (site.state === "current") return nothing;
  if (site.state === "unreachable")
    return html`<p class="note warn">This site cannot be reached. ${whileUnreachable}</p>`;
  return html`<p class="note warn row spread">
    <span>This site has been updated. A reload keeps your runs and your task, but asks again for attached files and for a key that is not remembered.</span>
    <button @click=${() => location.reload()}>Reload</button></p>`;
}

export const siteNotice = (whileUnreachable?: unknown) =>
  html`<div class="site-notice" aria-live="polite">${notice(whileUnreachable)}</div>`;
