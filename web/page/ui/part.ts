import { html, LitElement } from "lit";
import { changed, redraws } from "./changes";
import { CHOICE_LABELS } from "./choice-labels";

/** A component in the light DOM, so that one stylesheet and ordinary labels and forms work throughout. */
export class Part extends LitElement {
  private readonly redraw = () => this.requestUpdate();

  override createRenderRoot() {
    this.replaceChildren();
    return this;
  }

  override connectedCallback() {
    super.connectedCallback();
    redraws.add(this.redraw);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    redraws.delete(this.redraw);
  }
}

/** Makes a handler for a form control out of what should happen with it. */
export const edit = (apply: (control: HTMLInputElement) => unknown) => (event: Event) => {
  apply(event.target as HTMLInputElement);
  changed();
};

export const submit = (action: () => unknown) => (event: Event) => {
  event.preventDefault();
  action();
};

const named = (code: string) =>
  Object.hasOwn(CHOICE_LABELS, code)
    ? `“${CHOICE_LABELS[code as keyof typeof CHOICE_LABELS]}”`
    : html`<code>${code}</code>`;

/** Our messages put commands and options between backticks. An option that the page has a control for gets its label. */
export const withCode = (text: unknown) =>
  typeof text === "string" ? text.split(/`([^`]+)`/).map((piece, n) => (n % 2 ? named(piece) : piece)) : text;

export const warning = (text: unknown) => html`<p class="note warn">${withCode(text)}</p>`;
export const failure = (text: unknown) => html`<p class="note bad" role="alert">${withCode(text)}</p>`;

/** A button that opens the file picker. */
export const filePicker = (
  label: string,
  accept: string,
  take: (files: File[]) => unknown,
  multiple: boolean | "folder" = true,
) => html`
  <label class="picker">${label}<input class="unseen" type="file" ?multiple=${multiple} ?webkitdirectory=${multiple === "folder"} accept=${accept} @change=${edit(
    (input) => {
      const files = [...(input.files ?? [])];
      input.value = "";
      if (files.length) take(files);
    },
  )}></label>`;

/** A link that the page follows by itself, unless it is opened elsewhere. */
export const follow = (action: () => unknown) => (event: MouseEvent) => {
  if (!(event.ctrlKey || event.metaKey || event.shiftKey)) submit(action)(event);
};

// By its second click, a double-click is on whatever the first one put there: the next question, or a confirmation.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target as Element).closest?.("button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
