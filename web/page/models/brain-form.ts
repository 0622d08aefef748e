/** One line on the form that says which model will answer. It opens into the chooser. */

import "./model-chooser";
import { html, nothing } from "lit";
import { originOf } from "../../wearer";
import type { Run } from "../run/run";
import { clipped } from "../ui/format";
import { Part } from "../ui/part";
import { brain, type Choice, chosenBrain, hasSettings, lacking, loadedBrains, local, nameOf } from "./brain";
import {
  acceptFromElsewhere,
  acceptSuggestion,
  chooser,
  closeChooser,
  openChooser,
  suggestion,
} from "./chooser";
import { isWidget, offeredChoice } from "./chosen-elsewhere";
import { PRESETS } from "./presets";

const named = ({ preset, model, url }: Choice) =>
  preset in PRESETS
    ? html`<strong>${clipped(model, 100) || "a model"}</strong> at <strong>${originOf(url)}</strong>`
    : html`<strong>replies by hand</strong>`;

function summary() {
  const { preset } = brain;
  const lack = lacking();
  if (lack === "key") return html`Your model, ${named(brain)}, needs its key.`;
  if (lack === "load") return "Your model runs in this browser, and is not loaded yet.";
  if (lack === "code") return "Your model is your own Python, which needs its code.";
  if (lack) return html`<strong>No model yet.</strong> Some need no key.`;
  if (preset in PRESETS) return html`Your model is ${named(brain)}, which sees the task.`;
  if (preset === "hand")
    return html`<strong>You answer by hand.</strong> Any chat app that you paste into sees the task.`;
  if (preset === "python")
    return html`Your model is <strong>your own Python</strong>, which is not sealed and sees the task.`;
  if (preset === "command")
    return html`Your model is the command <strong>${local.offers?.brain?.model}</strong> on this computer, which sees the task.`;
  return html`Your model is <strong>${loadedBrains[preset]?.label}</strong>. It reads the task inside this browser.`;
}

/** A run keeps the model that it started with. */
function stillAnswering(run?: Run) {
  if (!run?.attempt || !run.answerer || run.answerer === nameOf(chosenBrain())) return nothing;
  return html`<p class="note warn">This run goes on with <strong>${clipped(run.answerer, 160)}</strong>. Your change applies to the next run, or to this one if you stop and resume it.</p>`;
}

const offer = (words: unknown, label: string, accept: () => void) =>
  html`<div class="note row spread"><span>${words}</span><button type="button" @click=${accept}>${label}</button></div>`;

class BrainForm extends Part {
  run?: Run;
  private hadFocus = false;

  override disconnectedCallback() {
    super.disconnectedCallback();
    closeChooser(); // what waited for a model was asked on this form
  }

  override willUpdate() {
    this.hadFocus = this.matches(":focus-within");
  }

  override updated() {
    if (this.hadFocus && !chooser.now && !this.matches(":focus-within"))
      this.querySelector<HTMLElement>(".model-line button")?.focus();
  }

  override render() {
    const [suggested, offered] = [suggestion.choice, offeredChoice()];
    const isChosen = hasSettings() || !lacking();
    return html`
      ${stillAnswering(this.run)}
      ${offered ? offer(html`In another ${isWidget ? "widget" : "tab"} you chose ${named(offered)}.`, "Use it here", acceptFromElsewhere) : nothing}
      ${suggested ? offer(html`This page suggests ${named(suggested)}.`, "Use the suggestion", acceptSuggestion) : nothing}
      ${
        chooser.now
          ? html`<model-chooser></model-chooser>`
          : html`<p class="model-line"><span>${summary()}</span>
            <button type="button" aria-label="${isChosen ? "Change" : "Choose"} your model" @click=${openChooser}>${isChosen ? "Change" : "Choose"}</button></p>`
      }`;
  }
}

customElements.define("brain-form", BrainForm);
