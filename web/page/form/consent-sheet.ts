/** The form for a hermit's next run: what it does, the task, its reach and the model. The rest opens on demand. */

import "../models/brain-form";
import "./doctrine-reader";
import "./task-field";
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { InputsForm } from "../inputs/inputs-form";
import { notePicker } from "../notes/notes-door";
import { wearIt } from "../run/actions";
import { playButton } from "../run/recording-view";
import { canResume, continueOffer } from "../run/resuming";
import type { Run } from "../run/run";
import { mayTakeFocus } from "../ui/focus";
import { clipped } from "../ui/format";
import { Part, warning } from "../ui/part";
import { shellMark } from "../ui/shell-mark";
import { signedBy } from "../ui/signed-by";
import { approvalsForm, privateNote } from "./approvals-form";
import { budgetForm } from "./budget-form";
import { cardFacts } from "./card-facts";
import { dataGrants } from "./data-grants";
import type { OpenDraft } from "./draft";
import { forecastFor } from "./forecast";
import { hostGrants } from "./host-grants";
import { inputsForm } from "./inputs-door";
import { reachSentence } from "./reach";
import { spendingForm, statedPrice } from "./spending-form";

class ConsentSheet extends Part {
  declare draft: OpenDraft;
  /** The run that is on show beside it. */
  run?: Run;
  /** What else can be done with the hermit here, and what must be known first. */
  actions?: (draft: OpenDraft) => unknown;
  notes?: (draft: OpenDraft) => unknown;
  /** What others found. */
  record?: (draft: OpenDraft, run?: Run) => unknown;

  override firstUpdated() {
    if (!this.run && mayTakeFocus()) this.querySelector("h2")?.focus({ preventScroll: true });
  }

  private async start(event: SubmitEvent) {
    event.preventDefault();
    const isFree = () => !this.run?.isLive && !this.draft.isReading;
    // It has no methods until its code has come.
    const form = this.querySelector<HTMLElement & Partial<InputsForm>>("inputs-form");
    if (form && !(isFree() && (await form.isSound?.()))) return;
    if (isFree()) wearIt(this.draft);
  }

  override render() {
    const { draft, run } = this;
    if (!draft.sheet) return nothing;
    const { asks, capabilities, card, inputs, takes_notes } = draft.sheet;
    const isLive = Boolean(run?.isLive);
    const forecast = forecastFor(draft, run);
    const reveal = ({ target }: Event) => (target as Element).closest("details")?.setAttribute("open", "");
    return html`<section class="panel" aria-labelledby="hermit-name">
      ${this.heading(draft)}
      <form @submit=${this.start} @keydown=${this.applyOnEnter} @invalid=${{ handleEvent: reveal, capture: true }}>
        <div @keydown=${this.startOnControlEnter}>${inputs.length ? inputsForm(draft, run) : html`<task-field .draft=${draft}></task-field>`}</div>
        ${capabilities.includes("query") ? html`<fieldset class="data" ?disabled=${isLive}>${dataGrants(draft)}</fieldset>` : nothing}
        ${takes_notes ? notePicker(draft, isLive) : nothing}
        ${reachSentence(forecast)}
        ${asks ? html`<p class="quiet">It may stop to ask you questions, in its own words. Your answers can go wherever its task can, so never give it a key or a password.</p>` : nothing}
        ${privateNote(forecast)}
        ${statedPrice(draft)}
        ${capabilities.includes("infer") ? html`<brain-form .run=${run}></brain-form>` : nothing}
        ${continueOffer(run)}
        <div class="row starting">
          <button id="wear" class=${run && canResume(run) ? "" : "primary"} aria-disabled=${isLive || draft.isReading}>Wear it</button>
          ${isLive || run?.kind === "recording" ? nothing : playButton(draft)}
        </div>
        <fieldset class="more" ?disabled=${isLive}>
          ${isLive ? html`<p class="quiet">This run keeps the settings that it started with. To change them, stop it and then resume it.</p>` : nothing}
          ${capabilities.includes("http_get") ? hostGrants(draft, run?.ending?.error?.code === "secret_needed") : nothing}
          ${approvalsForm(draft, forecast)}
          ${budgetForm(draft, forecast)}
          ${spendingForm(draft)}
        </fieldset>
      </form>
      ${this.record?.(draft, run)}
      ${keyed(card.content_hash, html`<doctrine-reader .naming=${draft.naming} .python=${draft.sheet.python}></doctrine-reader>`)}
      ${cardFacts(draft.sheet)}
      ${this.actions?.(draft)}
    </section>`;
  }

  private heading(draft: OpenDraft) {
    const { card, extras, provenance, signer, wants_secret_as_text } = draft.sheet;
    const publisher = typeof extras.publisher === "string" && clipped(extras.publisher, 100);
    // Anyone can sign under any name, so the name is a claim even then. The key has a line that no card can write on.
    const claim =
      publisher && (signer ? `says it is by ${publisher}` : `unsigned, claims to be by ${publisher}`);
    const byline = [card.version && `version ${clipped(card.version, 60)}`, claim]
      .filter(Boolean)
      .join(" · ");
    return html`
      <header class="hermit">
        ${shellMark(card.content_hash)}
        <div>
          <h2 id="hermit-name" tabindex="-1">${clipped(card.id, 100)}</h2>
          <p class="quiet">${byline}</p>
        </div>
        ${provenance ? html`<span class="badge done" title="Its file is the very one that its published description names">Matches its card</span>` : html`<span class="badge paused">No provenance</span>`}
      </header>
      ${signer ? signedBy(signer) : nothing}
      ${provenance ? html`<p class="skill">${clipped(card.skill, 2000)}</p>` : warning("This file came without a card, so nothing says who made it or what it does. It is sealed all the same.")}
      ${wants_secret_as_text ? warning("This card seems to want a secret handed to it as text. A hermit never needs that, and could send it anywhere it reaches. Do not put a key or password in the task.") : nothing}
      ${this.notes?.(draft)}`;
  }

  private startOnControlEnter({ key, ctrlKey, metaKey }: KeyboardEvent) {
    if (key === "Enter" && (ctrlKey || metaKey)) this.querySelector<HTMLElement>("#wear")?.click();
  }

  /** A browser takes Enter in any field for a press of Wear it, which may cost money. */
  private applyOnEnter(event: KeyboardEvent) {
    const field = event.target as HTMLInputElement;
    if (event.key !== "Enter" || event.isComposing || event.defaultPrevented) return;
    if (!field.matches("input:not([type=file])")) return;
    event.preventDefault();
    if (field.reportValidity()) field.dispatchEvent(new Event("change"));
  }
}

customElements.define("consent-sheet", ConsentSheet);
