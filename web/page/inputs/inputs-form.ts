/** A card's named inputs, in place of the task. Their titles and descriptions are the card's words. */

import { html, nothing } from "lit";
import type { InputField } from "../../wearer";
import type { OpenDraft } from "../form/draft";
import { takesDocuments } from "../form/inputs";
import { ACCEPTED, readingRow } from "../form/task-field";
import type { Run } from "../run/run";
import { changed } from "../ui/changes";
import { clipped, count, visible } from "../ui/format";
import { edit, failure, filePicker, Part, warning } from "../ui/part";
import { control, describers, isTickBox, type Slot } from "./controls";
import { documentList, takeFiles } from "./document-list";
import { entriesOf } from "./entries";
import { styles } from "./styles";

export { entriesOf };

/** In a longer form, the optional inputs after the first few are folded away. */
const MOST_UNFOLDED = 7;
const FIRST_FEW = 4;

/** The recordings that have filled a form once. */
const recalled = new WeakSet<Run>();

export class InputsForm extends Part {
  declare draft: OpenDraft;
  declare run?: Run;
  private isUnfolded = false;
  private isStarting = false;

  constructor() {
    super();
    this.addEventListener("change", () => this.checkMeanwhile());
    this.addEventListener("keydown", this.goOnAtEnter);
  }

  private get entries() {
    return entriesOf(this.draft);
  }

  private get folded() {
    const { fields } = this.entries;
    return fields.length > MOST_UNFOLDED ? fields.slice(FIRST_FEW).filter(({ required }) => !required) : [];
  }

  /** Whether a run can start. If not, the focus goes to the first problem. */
  async isSound() {
    if (this.isStarting) return false;
    this.isStarting = true;
    this.requestUpdate();
    const isSound = await this.entries.check(true);
    this.isStarting = false;
    this.requestUpdate();
    await this.updateComplete;
    const wrong = this.querySelector(".field.wrong");
    wrong?.closest("details")?.setAttribute("open", "");
    wrong?.querySelector<HTMLElement>("input, select, textarea")?.focus({ preventScroll: true });
    wrong?.scrollIntoView({ block: "center" });
    return isSound && this.isConnected;
  }

  override willUpdate() {
    const { draft, run, entries } = this;
    if (run?.kind === "recording" && run.task && !recalled.has(run)) {
      recalled.add(run);
      draft.recall(run);
    }
    if (draft.task) {
      entries.takeTask();
      queueMicrotask(changed);
    }
    // Nothing that would be sent starts out of sight.
    this.isUnfolded ||= this.folded.some((field) => entries.has(field));
  }

  /** A link's values may be wrong. Those beside a run have been read already. */
  override firstUpdated() {
    if (!this.run && !this.draft.isBlank) this.checkMeanwhile();
  }

  /** Not while Python has other work, as a second worker would start. */
  private checkMeanwhile() {
    if (!this.run?.isLive && !this.draft.isReading) this.entries.check();
  }

  /** Enter would start the run, with the form half filled in. */
  private goOnAtEnter(event: KeyboardEvent) {
    const target = event.target as HTMLElement;
    if (event.key !== "Enter" || event.isComposing || !target.matches("input:not([type=file])")) return;
    event.preventDefault();
    const stops = [
      ...(this.closest("form")?.querySelectorAll<HTMLElement>(
        "inputs-form :is(input, select, textarea, summary), #wear",
      ) ?? []),
    ];
    stops
      .slice(stops.indexOf(target) + 1)
      .find((each) => each.checkVisibility())
      ?.focus();
  }

  override render() {
    const { draft, entries, folded } = this;
    const { fields, strays, problem } = entries;
    const { file } = draft;
    const { invocation } = draft.sheet.card;
    const filled = folded.filter((field) => entries.has(field)).length;
    const fieldsOf = (some: InputField[]) =>
      html`<div class="fields">${some.map((field) => this.field(field))}</div>`;
    return html`
      ${this.sources()}
      ${invocation ? html`<p class="quiet">${clipped(invocation, 2000)}</p>` : nothing}
      <div aria-live="polite">${
        file.reading
          ? readingRow(
              file.reading.name,
              edit(() => file.cancel()),
            )
          : nothing
      }</div>
      ${[file.problem, problem].filter(Boolean).map(failure)}
      ${strays.length ? warning(`Left out, as this form has no field to type it in: ${visible(clipped(strays.join(", "), 200))}.`) : nothing}
      ${draft.warnings.map(warning)}
      ${fieldsOf(fields.filter((field) => !folded.includes(field)))}
      ${
        folded.length
          ? html`<details ?open=${this.isUnfolded}>
            <summary>${count(folded.length, "more optional input")}${filled ? `, ${filled} filled in` : ""}
              <span class="quiet">${visible(clipped(folded.map(({ title }) => title).join(", "), 90))}</span></summary>
            ${fieldsOf(folded)}
          </details>`
          : nothing
      }
      <p class="quiet" role="status">${this.isStarting ? "Checking the inputs…" : ""}</p>`;
  }

  private sources() {
    const { draft, entries } = this;
    const { fields } = entries;
    const example = draft.sheet.extras.example_inputs;
    const takesFile = !fields.some(takesDocuments) && fields.some(({ kind }) => kind === "text");
    const reset = (values?: object) =>
      edit(() => {
        entries.reset(values);
        if (!values) this.focus();
      });
    return html`<div class="row spread">
      <span class="title">Inputs</span>
      <div class="row task-sources">
        ${draft.isBlank ? nothing : html`<button type="button" class="link" @click=${reset()}>Clear</button>`}
        ${takesFile ? filePicker("Use a document", ACCEPTED, (files) => draft.file.read(files), false) : nothing}
        ${typeof example === "object" && example ? html`<button type="button" class="link" @click=${reset(example)}>Use its example</button>` : nothing}
      </div>
    </div>`;
  }

  private field(field: InputField) {
    const { draft, entries } = this;
    const id = `input-${entries.fields.indexOf(field)}`;
    const slot: Slot = { entries, field, id };
    const title = visible(clipped(field.title, 200));
    const problem = entries.unread.get(field.name) ?? entries.problems.get(field.name);
    const classes = `field ${field.kind} ${entries.problems.has(field.name) ? "wrong" : ""}`;
    const mark = field.required ? html`<span class="quiet">required</span>` : nothing;
    const about = html`<p id="${id}-about" class="quiet">${visible(clipped(field.about, 1000))}</p>`;
    const fault = html`<p id="${id}-problem" class="problem" aria-live="polite">${problem}</p>`;
    if (takesDocuments(field)) {
      const take = takeFiles(slot);
      return html`<div id=${id} class=${classes} role="group" aria-labelledby="${id}-name" aria-describedby=${describers(id)}
        @dragover=${take} @dragleave=${take} @drop=${take} @paste=${take}>
        <div id="${id}-name" class="name"><span>${title}</span> ${mark}</div>
        ${about}${documentList(slot, draft)}${fault}
      </div>`;
    }
    const label = html`<label for=${id}>${title}</label>`;
    return isTickBox(slot)
      ? html`<div class="${classes} ticked"><div class="name">${control(slot)}${label}</div>${about}${fault}</div>`
      : html`<div class=${classes}><div class="name">${label}${mark}</div>${about}${control(slot)}${fault}</div>`;
  }
}

document.adoptedStyleSheets = [...document.adoptedStyleSheets, styles];
customElements.define("inputs-form", InputsForm);
