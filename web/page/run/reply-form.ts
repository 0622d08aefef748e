/** A reply in words, or the use of a tool, with a field for each of its arguments. */

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Field } from "../../wearer";
import { changedSoon } from "../ui/changes";
import { visible } from "../ui/format";
import { edit, failure, Part, submit } from "../ui/part";
import type { ReplyDraft } from "./replies";

/** Where a field's value is kept. */
type Slot = { holder: object; key: string | number };

const HINTS: Partial<Record<Field["kind"], string>> = {
  integer: "A whole number.",
  number: "A number.",
  any: "Text or a number.",
};

// A hermit names the fields, and may name one "__proto__".
const read = ({ holder, key }: Slot) => Object.getOwnPropertyDescriptor(holder, key)?.value;
const write = ({ holder, key }: Slot, value: unknown) =>
  Object.defineProperty(holder, key, { value, writable: true, enumerable: true, configurable: true });

function container<T extends object>(slot: Slot, empty: T): T {
  if (!read(slot)) write(slot, empty);
  return read(slot);
}

function control({ kind, options }: Field, slot: Slot) {
  const [value, keep] = [String(read(slot) ?? ""), edit((input) => write(slot, input.value))];
  if (kind === "choice")
    return html`<select @change=${keep}>${["", ...options].map(
      (each) =>
        html`<option value=${each} .selected=${live(each === value)}>${visible(each) || "Not chosen"}</option>`,
    )}</select>`;
  return kind === "integer" || kind === "number"
    ? html`<input type="number" step=${kind === "integer" ? 1 : "any"} .value=${live(value)} @input=${keep}>`
    : html`<textarea rows="1" .value=${live(value)} @input=${keep}></textarea>`;
}

function contents(field: Field, slot: Slot, name: string): unknown {
  const inner = field.inner as Field[];
  if (field.kind === "object") {
    const holder = container(slot, {});
    return inner.map((each) => fieldView(each, { holder, key: each.name }, visible(each.name)));
  }
  const items = container<unknown[]>(slot, []);
  const remove = (key: number) =>
    edit((button) => {
      button.closest(".items")?.querySelector<HTMLElement>(":scope > button")?.focus();
      items.splice(key, 1);
    });
  return html`<div class="items">
    ${items.map(
      (
        _,
        key,
      ) => html`<div class="with-button">${fieldView(inner[0], { holder: items, key }, `${name} ${key + 1}`)}
        <button type="button" aria-label="Remove ${name} ${key + 1}" @click=${remove(key)}>Remove</button></div>`,
    )}
    <button type="button" @click=${edit(() => items.push(""))}>Add to ${name}</button></div>`;
}

function fieldView(field: Field, slot: Slot, name: string): TemplateResult {
  const words = [field.required ? "" : "Optional.", HINTS[field.kind], visible(field.about)];
  const about = html`<span class="quiet">${words.filter(Boolean).join(" ")}</span>`;
  return field.inner.length
    ? html`<fieldset><legend>${name} ${about}</legend>${contents(field, slot, name)}</fieldset>`
    : html`<label>${name} ${about}${control(field, slot)}</label>`;
}

class ReplyFormView extends Part {
  static override properties = { draft: {} };
  declare draft: ReplyDraft;
  declare label: string;
  declare action: string;
  declare deliver: (reply: string) => unknown;

  override render() {
    const { form, problem, exchange } = this.draft;
    if (!form) return html`<p class="quiet">Preparing the form…</p>`;
    const { tools, hint, entered } = form;
    const tool = tools.find(({ name }) => name === entered.tool);
    const option = (name: string, words: string) =>
      html`<option value=${name} .selected=${live(name === entered.tool)}>${words}</option>`;
    const mending = () => {
      if (!problem) return;
      this.draft.problem = undefined;
      // Not at once: a list that is being chosen from would be drawn back to its old value.
      changedSoon();
    };
    return html`<form @input=${mending} @submit=${submit(() => this.draft.send(this.deliver))}>
      ${
        tools.length
          ? html`<label>How to reply <select @change=${edit(({ value }) => Object.assign(entered, { tool: value }))}>
            ${option("", "Answer in words")}${tools.map(({ name }) => option(name, `Use the tool ${visible(name)}`))}
          </select></label>`
          : nothing
      }
      ${hint ? html`<p class="quiet">${hint}</p>` : nothing}
      ${
        tool
          ? html`<p class="quiet">${visible(tool.about)}</p>${contents(tool, { holder: entered.values, key: tool.name }, visible(tool.name))}`
          : html`<label>${this.label} <textarea rows="4" ?required=${exchange.reply === null} .value=${live(entered.text)}
              @input=${edit(({ value }) => Object.assign(entered, { text: value }))}></textarea></label>`
      }
      ${problem ? failure(problem) : nothing}
      <button class="primary">${this.action}</button>
    </form>`;
  }
}

customElements.define("reply-form", ReplyFormView);
