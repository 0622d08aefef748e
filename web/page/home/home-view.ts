/** The first screen, and the results of a search. */

import "./find-box";
import { html, nothing } from "lit";
import { type Capability, DEFAULT_REMOTE, type Found, remoteIndex } from "../../wearer";
import type { Link } from "../app/address";
import { show } from "../app/screen";
import { hermitScreen, recordingScreen, siteRecordingScreen } from "../app/screens";
import { mounted } from "../roster/mounted";
import { demo } from "../run/recordings";
import { clipped } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { edit, failure, warning } from "../ui/part";
import { shellMark } from "../ui/shell-mark";
import type { Search } from "./search";

const MOST_LISTED = 60;
const NEEDS: Record<Capability, string> = { infer: "a model", http_get: "the web", query: "your data" };

/** This site's own is known before Python has arrived. */
function demoScreen({ link, found }: Search) {
  const own = !link.index && demo.recording;
  if (own) return () => siteRecordingScreen(own);
  const recorded = found?.cards.filter(({ card }) => card.recording) ?? [];
  const best = recorded.find(({ card }) => card.featured) ?? recorded.at(0);
  return best && (() => recordingScreen(best));
}

function hero(search: Search) {
  const screen = demoScreen(search);
  return html`<div class="hero">
    <h1>Try on an agent. <em>Bring your own model.</em></h1>
    <p>A hermit is an AI agent sealed in one file. It has its own instructions and tools, but no model, and it can reach only what you allow. To <i>wear</i> one is to run it here, in your browser, with yours.</p>
    <div class="row demo" ?data-pending=${!screen}>
      <button class="primary" @click=${() => screen && show(screen())}>Watch a recorded run</button>
      <span class="quiet">No model or key needed</span>
    </div>
  </div>`;
}

function results({ cards, problems }: Found, link: Link) {
  const need = (name: string) => html`<span>${NEEDS[name as Capability] ?? clipped(name, 20)}</span>`;
  return html`
    ${problems.map(({ message }) => warning(message))}
    <h2 class="eyebrow" role="status">${cards.length ? "Hermits to try on" : "No hermit matches those words"}</h2>
    <ul class="cards">${cards.slice(0, MOST_LISTED).map(
      ({ card, source }) => html`
        <li><button class="card" @click=${() => show(hermitScreen({ card, source }, link))}>
          ${shellMark(card.content_hash)}
          <strong>${clipped(card.id, 80)}</strong>
          <span>${clipped(card.skill, 200)}</span>
          <span class="tags">${mounted.entries.some(({ content_hash }) => content_hash === card.content_hash) ? "Mounted. " : nothing}${card.required_capabilities.length ? "Uses" : nothing} ${card.required_capabilities.slice(0, 5).map(need)}</span>
        </button></li>`,
    )}</ul>
    ${cards.length > MOST_LISTED ? html`<p>There are ${cards.length} in all. Add words to narrow the list.</p>` : nothing}`;
}

const indexForm = () => html`<details class="index">
  <summary>Where it searches</summary>
  <label>Index <span class="quiet">A site that lists hermits, searched after this one. Leave it empty to search this site alone.</span>
    <input type="url" placeholder=${DEFAULT_REMOTE} .value=${remoteIndex.get()} @input=${edit(({ value }) => remoteIndex.set(value.trim()))}>
  </label>
</details>`;

export function homeView(search: Search) {
  const { link, busy, problem, found } = search;
  const own = problem && mounted.entries.find(({ id }) => id === link.card);
  return html`
    ${link.card ? html`<h1 class="unseen">Find a hermit</h1>` : hero(search)}
    <div class="finding"><find-box .text=${link.card}></find-box>${indexForm()}</div>
    ${link.index ? warning(`Your link looks cards up in ${clipped(link.index, 200)}.`) : nothing}
    ${busy ? loadProgress("Looking") : nothing}
    ${problem ? failure(problem.message) : nothing}
    ${own ? html`<button @click=${() => show(hermitScreen({ card: own.id }, link))}>Open the copy that you mounted</button>` : nothing}
    ${found ? results(found, link) : nothing}`;
}
