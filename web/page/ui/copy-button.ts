import { html } from "lit";
import { Part } from "./part";

class CopyButton extends Part {
  static override properties = { label: {}, said: { state: true } };
  declare label?: string;
  declare said?: string;
  text = "";

  private async copy() {
    try {
      await navigator.clipboard.writeText(this.text);
      this.said = "Copied";
    } catch {
      this.said = "Not allowed here: select the text instead";
    }
    setTimeout(() => {
      this.said = undefined;
    }, 2500);
  }

  override render() {
    return html`<button type="button" aria-live="polite" @click=${this.copy}>${this.said ?? this.label ?? "Copy"}</button>`;
  }
}

customElements.define("copy-button", CopyButton);
