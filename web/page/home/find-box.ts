import { html } from "lit";
import { withScheme } from "../../wearer";
import { placeOf } from "../app/address";
import { openFiles } from "../app/drop";
import { show } from "../app/screen";
import { findScreen } from "../app/screens";
import { filePicker, Part, submit } from "../ui/part";

/** Python finds the hermit that a pasted link names. The link may also fill in its form. */
function fillingIn(text: string) {
  const place = URL.canParse?.(withScheme(text)) ? placeOf(new URL(withScheme(text))) : undefined;
  return place?.view === "find" && place.link.card
    ? { task: place.link.task, inputs: place.link.inputs }
    : {};
}

class FindBox extends Part {
  static override properties = { text: {} };
  /** What was last searched for. Typing does not change it. */
  declare text?: string;

  override render() {
    const isCompact = this.classList.contains("compact");
    const find = () => {
      const card = this.querySelector("input")?.value ?? "";
      show(findScreen({ card, ...fillingIn(card) }, { typed: true }));
    };
    return html`<form role="search" @submit=${submit(find)}>
        <label class="unseen" for="find">Words to search for, or a hermit's id, link or card</label>
        <input id="find" type="text" autocomplete="off" autocapitalize="off" spellcheck="false"
          placeholder=${isCompact ? "Find a hermit" : "Search, or paste an id or link"} .value=${this.text ?? ""}>
        <button class=${isCompact ? "" : "primary"}>Find</button>
      </form>
      ${filePicker(isCompact ? "Choose a file" : "Or choose a file: a hermit, its card, or a saved run", ".wasm,.json,.html", openFiles)}`;
  }
}

customElements.define("find-box", FindBox);
