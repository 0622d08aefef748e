/** All that goes with a proof when it leaves this browser. */

import { html } from "lit";
import { type Bundle, disclosed } from "../../wearer";
import { visible } from "../ui/format";

// A run can still be saved where Python does not start.
const UNLISTED = ["the whole run: all that the hermit was given, asked for, fetched and wrote"];

export async function disclosure(proof: Bundle) {
  const items = await disclosed(proof).catch(() => UNLISTED);
  return html`
    <p>Anyone who gets it can read all of this, and you cannot take it back:</p>
    <ul class="disclosed">${items.map((item) => html`<li>${visible(item)}</li>`)}</ul>
    <p>It holds none of the keys or secrets that you gave the wearer, and none of a model's hidden reasoning.</p>`;
}
