import "../ui/copy-button";
import { html, nothing } from "lit";
import type { Draft } from "../form/draft";
import { rawText } from "../ui/output-view";
import { Part, warning } from "../ui/part";
import { showDialog } from "../ui/sight";
import { carriesTask, embedSnippet, leftOut, linkFor, linkToHermit } from "./links";

const WAYS = {
  Share: {
    text: linkToHermit,
    about: "This link fills in the card and what you typed. It runs and grants nothing.",
  },
  Embed: { text: embedSnippet, about: "Put these lines in any page. They name this very version." },
};

const LEFT_OUT = {
  task: "Your task is left out, as it may hold a document or is too long for a link. Send it separately.",
  inputs:
    "Your inputs are left out, as they may hold a document or are too long for a link. Send them separately.",
  documents: "Your documents are left out. Send them separately.",
};

class ShareButtons extends Part {
  declare draft: Draft;
  private way: keyof typeof WAYS = "Share";

  private async show(way: keyof typeof WAYS) {
    this.way = way;
    this.requestUpdate();
    await this.updateComplete;
    showDialog(this.querySelector("dialog"));
  }

  override render() {
    if (!linkFor(this.draft)) return nothing;
    const { text, about } = WAYS[this.way];
    const isLocal = /^(localhost|127\.)/.test(location.hostname);
    return html`${(["Share", "Embed"] as const).map((way) => html`<button @click=${() => this.show(way)}>${way}</button>`)}
      <dialog aria-label=${this.way}>
        <h3>${this.way} this hermit</h3>
        <p>${about}</p>
        ${carriesTask(this.draft) ? nothing : warning(LEFT_OUT[leftOut(this.draft)])}
        ${rawText(text(this.draft), "What to copy")}
        ${isLocal ? warning("This wearer is on your own computer, so only you can open that. `wearer build` makes one to publish.") : nothing}
        <form method="dialog" class="row"><copy-button .text=${text(this.draft)}></copy-button><button>Close</button></form>
      </dialog>`;
  }
}

customElements.define("share-buttons", ShareButtons);
