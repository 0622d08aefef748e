/** A reply in words, or the use of tools, with a field for each of their arguments. */

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Field, ReplyForm } from "../../wearer";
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

const removal = (items: unknown[], at: number) =>
  edit((button) => {
    button.closest(".items")?.querySelector<HTMLElement>(":scope > button")?.focus();
    items.splice(at, 1);
  });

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
  return html`<div class="items">
    ${items.map(
      (
        _,
        key,
      ) => html`<div class="with-button">${fieldView(inner[0], { holder: items, key }, `${name} ${key + 1}`)}
        <button type="button" aria-label="Remove ${name} ${key + 1}" @click=${removal(items, key)}>Remove</button></div>`,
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

type Call = Pick<ReplyForm["entered"], "tool" | "values">;

const option = (value: string, words: string, chosen: string) =>
  html`<option value=${value} .selected=${live(value === chosen)}>${words}</option>`;

function toolChoice(label: string, tools: Field[], call: Call, inWords = "") {
  return html`<label>${label} <select @change=${edit(({ value }) => Object.assign(call, { tool: value }))}>
    ${inWords ? option("", inWords, call.tool) : nothing}
    ${tools.map(({ name }) => option(name, `Use the tool ${visible(name)}`, call.tool))}
  </select></label>`;
}

function toolFields(tools: Field[], call: Call) {
  const tool = tools.find(({ name }) => name === call.tool);
  if (!tool) return nothing;
  const slot = { holder: call.values, key: tool.name };
  return html`<p class="quiet">${visible(tool.about)}</p>${contents(tool, slot, visible(tool.name))}`;
}

function furtherCalls({ tools, entered }: ReplyForm) {
  const calls = container<Call[]>({ holder: entered, key: "further" }, []);
  return html`<div class="items">
    ${calls.map(
      (call, at) => html`<fieldset><legend>Call ${at + 2}</legend>
        ${toolChoice("Tool", tools, call)}${toolFields(tools, call)}
        <button type="button" @click=${removal(calls, at)}>Remove call ${at + 2}</button></fieldset>`,
    )}
    <button type="button" @click=${edit(() => calls.push({ tool: entered.tool, values: {} }))}>Add a call</button></div>`;
}

/** JSON is given by its fields, or as the text that a chat app wrote. */
function answerFields({ answer, entered }: ReplyForm) {
  if (!answer) return nothing;
  const byFields = "answer" in entered;
  const toggle = () => (byFields ? delete entered.answer : Object.assign(entered, { answer: "" }));
  return html`<p class="quiet">The hermit expects its answer as JSON.
      <button type="button" @click=${edit(toggle)}>${byFields ? "Write it as text" : "Fill in its fields"}</button></p>
    ${byFields ? fieldView(answer, { holder: entered, key: "answer" }, "Answer") : nothing}`;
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
    const { tools, several, answer, hint, entered } = form;
    const usesTool = tools.some(({ name }) => name === entered.tool);
    const words = html`<label>${this.label} <textarea rows="4" ?required=${exchange.reply === null} .value=${live(entered.text)}
      @input=${edit(({ value }) => Object.assign(entered, { text: value }))}></textarea></label>`;
    const mending = () => {
      if (!problem) return;
      this.draft.problem = undefined;
      // Not at once: a list that is being chosen from would be drawn back to its old value.
      changedSoon();
    };
    return html`<form @input=${mending} @submit=${submit(() => this.draft.send(this.deliver))}>
      ${tools.length ? toolChoice("How to reply", tools, entered, answer ? "Answer" : "Answer in words") : nothing}
      ${hint ? html`<p class="quiet">${hint}</p>` : nothing}
      ${
        usesTool
          ? html`${toolFields(tools, entered)}${several ? furtherCalls(form) : nothing}`
          : html`${answerFields(form)}${"answer" in entered ? nothing : words}`
      }
      ${problem ? failure(problem) : nothing}
      <button class="primary">${this.action}</button>
    </form>`;
  }
}

customElements.define("reply-form", ReplyFormView);
