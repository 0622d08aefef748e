/** A hermit's results and reviews, each with its check. This is loaded only for a card that has some. */

import { html, nothing } from "lit";
import { type Entry, type EntryVerdict, type Sheet, verifyEntry } from "../../wearer";
import { show } from "../app/screen";
import { proofScreen } from "../app/screens";
import { changed } from "../ui/changes";
import { count } from "../ui/format";
import { edit, Part, withCode } from "../ui/part";
import { briefWorkDone } from "./turns";

const AT_FIRST = 5;

type Check = { doing: string; stop: AbortController } | EntryVerdict;

// These outlive the element, so that Back from a run finds the verdicts still there.
const checks = new WeakMap<Entry, Check>();
const whole = new WeakSet<Entry[]>();

async function check(sheet: Sheet, entry: Entry) {
  const stop = new AbortController();
  const note = (state: Check) => {
    checks.set(entry, state);
    changed();
  };
  note({ doing: "Checking its file", stop });
  await briefWorkDone();
  const onReplay = (n: number, of: number) => note({ doing: `Replaying run ${n} of ${of}`, stop });
  note(await verifyEntry(sheet, entry, { signal: stop.signal, onReplay }));
}

function outcome({ verdict, runs = [], card }: EntryVerdict) {
  const tone = verdict.ok ? "" : verdict.unchecked ? "warn" : "bad";
  const see = (proof: string) =>
    html`<button @click=${() => show(proofScreen(new Blob([proof]), { card }))}>See the run</button>`;
  const [only] = runs.length === 1 ? runs : [];
  return html`<div class="note ${tone}">
    <p><strong>${verdict.headline}.</strong> ${withCode(verdict.reason)}</p>
    ${only ? see(only.proof) : nothing}
    ${
      runs.length > 1
        ? html`<details><summary>Its ${count(runs.length, "run")}</summary>
          <ul>${runs.map(({ title, proof }) => html`<li><span>${title}</span>${see(proof)}</li>`)}</ul></details>`
        : nothing
    }
  </div>`;
}

class TrackRecordView extends Part {
  declare sheet: Sheet;
  /** Beside a run, it starts folded. */
  declare folded: boolean;

  override render() {
    const record = this.sheet.track_record;
    if (!record) return nothing;
    if (record.problem) return html`<p class="quiet">${record.problem.message}</p>`;
    const { summary, results, reviews, earlier, limits } = record;
    const hasOwn = results.length + reviews.length > 0;
    return html`<details ?open=${!this.folded}>
      <summary>Results and reviews${summary ? html`: <span class="quiet">${summary}</span>` : nothing}</summary>
      <p class="quiet">${hasOwn ? "These are this site's word until you verify them, which needs no model." : "This version has none."} ${limits}</p>
      ${this.list("Results", results)}${this.list("Reviews", reviews)}
      ${earlier.length ? html`<details><summary>Of earlier versions (${earlier.length})</summary>${this.list("Of earlier versions", earlier)}</details>` : nothing}
    </details>`;
  }

  private list(label: string, entries: Entry[]) {
    if (!entries.length) return nothing;
    const shown = whole.has(entries) ? entries : entries.slice(0, AT_FIRST);
    return html`<ul class="record" aria-label=${label}>${shown.map((entry) => this.entry(entry))}</ul>
      ${shown.length < entries.length ? html`<button @click=${edit(() => whole.add(entries))}>Show all ${entries.length}</button>` : nothing}`;
  }

  private entry(entry: Entry) {
    const state = checks.get(entry);
    const busy = state && "doing" in state ? state : undefined;
    return html`<li>
      <header>
        <div>${entry.headlines.map((headline) => html`<strong>${headline}</strong>`)}</div>
        <button @click=${() => (busy ? busy.stop.abort() : check(this.sheet, entry))}>${busy ? "Stop checking" : "Verify"}</button>
      </header>
      ${entry.text ? html`<blockquote dir="auto" tabindex="0">${entry.text}</blockquote>` : nothing}
      ${entry.about ? html`<p class="quiet">${entry.about}</p>` : nothing}
      <div aria-live="polite">${state && ("doing" in state ? html`<p class="quiet">${state.doing}…</p>` : outcome(state))}</div>
    </li>`;
  }
}

customElements.define("track-record", TrackRecordView);
