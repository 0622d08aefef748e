import { html } from "lit";
import { bytes } from "./format";
import { loading } from "./loading";

const DOING = { shell: "Downloading the shell", dataset: "Reading your files" };

export function loadProgress(otherwise: string, runtime = "Loading Python") {
  const { now } = loading;
  const doing = { ...DOING, runtime }[now?.what ?? "runtime"];
  const bar = now
    ? html`<progress aria-label=${doing} max=${now.total} .value=${now.loaded}></progress>`
    : html`<progress aria-label=${otherwise}></progress>`;
  return html`<div class="progress">${bar}
    <span>${now ? `${doing}: ${bytes(now.loaded)} of ${bytes(now.total)}` : `${otherwise}…`}</span></div>`;
}
