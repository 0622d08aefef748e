import { html, nothing } from "lit";
import {
  type Mounted,
  mount,
  mountedShell,
  type RememberedGrant,
  rememberedGrants,
  revokeGrant,
  roster,
  unmount,
} from "../../wearer";
import { show } from "../app/screen";
import { hermitScreen } from "../app/screens";
import { readiness } from "../offline/keep";
import { changed } from "../ui/changes";
import { clipped, when } from "../ui/format";
import { loadProgress } from "../ui/load-progress";
import { edit, failure, Part } from "../ui/part";
import { saveAs } from "../ui/save";
import { shellMark } from "../ui/shell-mark";
import { signedBy } from "../ui/signed-by";
import { changeRoster, mounted } from "./mounted";

const FIELDS: Record<string, string> = {
  signer: "Key",
  required_capabilities: "Capabilities",
  allowed_domains: "Hosts",
  required_secrets: "Secrets",
  content_hash: "SHA-256",
};
const SCOPES: Record<string, string> = { infer: "Every prompt", query: "Every query" };
const RESULTS = {
  unchanged: ["Unchanged", "done", "Its publisher still lists this same file."],
  changed: ["Changed", "paused", ""],
  delisted: ["Delisted", "paused", "It is no longer listed where it came from. Your copy still runs."],
  unreachable: ["Unreachable", "failed", "Your copy still runs."],
};

function lastResult({ lastCheck }: Mounted) {
  if (!lastCheck) return nothing;
  const [word, tone, meaning] = RESULTS[lastCheck.result];
  return html`<p><span class="badge ${tone}">${word}</span>
    <span class="quiet">${lastCheck.why} ${meaning} Checked ${when(lastCheck.at)}.</span></p>`;
}

function lastCopy({ id, card }: Mounted) {
  const saveShell = async () => saveAs(`${id}.wasm`, await mountedShell(id));
  const saveCard = () => saveAs("card.json", JSON.stringify(card, null, 2));
  return html`<p class="note warn" role="alert">Unmounting deletes your copy, which may be the only one. To keep it, first download
    <button class="link" @click=${saveShell}>its shell</button> and <button class="link" @click=${saveCard}>its card</button>.</p>`;
}

class RosterView extends Part {
  private problem?: string;
  private busy = 0;
  private confirming?: string;

  /** Another tab can remember or revoke an approval. */
  override connectedCallback() {
    super.connectedCallback();
    addEventListener("storage", changed);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    removeEventListener("storage", changed);
  }

  override firstUpdated() {
    this.change(roster);
  }

  private async change(work: () => Promise<unknown>) {
    Object.assign(this, { problem: undefined, busy: this.busy + 1 });
    this.requestUpdate();
    this.problem = (await changeRoster(work)) ?? this.problem;
    this.busy--;
    this.requestUpdate();
  }

  override render() {
    const [{ entries }, { problem, busy }] = [mounted, this];
    const grants = rememberedGrants();
    return html`
      <div class="row spread"><h1 tabindex="-1">Roster</h1>
        ${entries.length ? html`<button @click=${() => this.change(() => roster({ refresh: true }))}>Check for changes</button>` : nothing}</div>
      <p class="quiet">Your roster is the hermits that you keep. To <i>mount</i> one is to store its file in this browser. It then runs even when its publisher's site is down, and never changes until you say so.</p>
      ${readiness()}
      ${problem ? failure(problem) : nothing}
      ${busy && entries.length ? loadProgress("Checking") : nothing}
      ${entries.length ? nothing : html`<p class="panel empty">Nothing is mounted. Open a hermit and choose “Mount”.</p>`}
      <ul class="entries">${entries.map((entry) => this.entry(entry))}</ul>
      <h2 class="eyebrow">Remembered approvals</h2>
      ${grants.length ? nothing : html`<p class="quiet">None. When a hermit asks, you can allow it for a week.</p>`}
      ${grants.length ? html`<p class="quiet">Revoke one, and the hermit asks again from its next request, even in a run that is under way.</p>` : nothing}
      <ul class="entries">${grants.map((grant) => this.grant(grant))}</ul>`;
  }

  private async unmount(id: string) {
    this.confirming = undefined;
    await this.change(() => unmount(id));
    this.querySelector("h1")?.focus({ preventScroll: true });
  }

  /** Unmount turns into "Keep it", so pressing it twice deletes nothing. */
  private entry(entry: Mounted) {
    const { id, skill, version, content_hash, signer, update } = entry;
    const open = () => show(hermitScreen({ card: id }));
    const isAsked = this.confirming === id;
    const toggle = edit(() => Object.assign(this, { confirming: isAsked ? undefined : id }));
    return html`<li class="panel">
      ${shellMark(content_hash)}
      <div>
        <strong>${clipped(id, 80)}</strong>
        <p>${clipped(skill, 200)}</p>
        <p class="quiet">${version ? `version ${clipped(version, 40)} · ` : ""}SHA-256 <code>${content_hash.slice(0, 16)}</code></p>
        ${signer ? signedBy(signer) : nothing}
        <div role="status">${lastResult(entry)}</div>
      </div>
      <div class="row">
        ${isAsked ? html`<button class="danger" @click=${() => this.unmount(id)}>Really unmount</button>` : html`<button @click=${open}>Open</button>`}
        <button class=${isAsked ? "" : "danger"} @click=${toggle}>${isAsked ? "Keep it" : "Unmount"}</button>
      </div>
      ${isAsked ? lastCopy(entry) : nothing}
      ${update ? this.changes(update, entry) : nothing}
    </li>`;
  }

  private changes(
    { card, source, changes, warning }: NonNullable<Mounted["update"]>,
    { content_hash, ttl }: Mounted,
  ) {
    const hash = card.content_hash;
    const what = hash === content_hash ? "card" : "shell";
    return html`<div class="note warn">
      ${warning ? html`<p><strong>${warning}</strong></p>` : nothing}
      <p>Its index now lists another ${what === "card" ? "card for the same file" : html`<i>shell</i>, which is the hermit's file`}. Yours stays in use until you say otherwise.</p>
      <dl class="facts">${changes.map(
        ({ field, before, after }) =>
          html`<dt>${FIELDS[field] ?? field}</dt><dd>was ${clipped(before, 2000)}<br><strong>now ${clipped(after, 2000)}</strong></dd>`,
      )}</dl>
      <button @click=${() => this.change(() => mount({ card, source, hash, ttl }))}>Mount the new ${what}</button>
    </div>`;
  }

  private grant(grant: RememberedGrant) {
    return html`<li class="panel">
      <div><strong>${clipped(grant.card, 80)}</strong> <code>${grant.hash.slice(0, 16)}</code>
        <p class="quiet">${SCOPES[grant.scope] ?? `Every request to ${grant.scope}`}, until ${when(grant.expires)}</p></div>
      <button class="danger" @click=${edit(() => revokeGrant(grant))}>Revoke</button>
    </li>`;
  }
}

customElements.define("roster-view", RosterView);
