import { html, nothing } from "lit";
import type { Proof } from "../../wearer";
import { notLoaded } from "../ui/on-first-use";
import { failure, Part } from "../ui/part";
import { showDialog } from "../ui/sight";

class ShareResult extends Part {
  declare proof: Proof;
  declare warnings: string[];
  private dialog: unknown = nothing;

  private async open() {
    this.dialog = await import("./dialog").then(
      ({ shareDialog }) => shareDialog(this.proof, this.warnings),
      () => failure(notLoaded("dialog")),
    );
    this.requestUpdate();
    await this.updateComplete;
    showDialog(this.querySelector("dialog"));
  }

  override render() {
    return html`<button @click=${this.open}>Share this result</button>${this.dialog}`;
  }
}

customElements.define("share-result", ShareResult);
