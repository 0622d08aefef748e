/** Says what sharing a result discloses, and then offers the link and the file. */

import "../ui/copy-button";
import { html, nothing } from "lit";
import {
  exportable,
  type HandedBack,
  handedBack,
  type Proof,
  problemOf,
  proofFile,
  readProof,
} from "../../wearer";
import { MAX_CLAIM } from "../app/screens";
import { fileStem } from "../run/actions";
import { answerWarnings } from "../run/answer-warnings";
import { bytes } from "../ui/format";
import { failure, warning } from "../ui/part";
import { saveAs } from "../ui/save";
import { disclosure } from "./disclosure";
import { linkTo } from "./link";
import { pageOf } from "./page";

async function offers(own: Proof, handed: HandedBack, warnings: string[]) {
  if (proofFile(own).size > MAX_CLAIM)
    return warning(`This run is over ${bytes(MAX_CLAIM)}, too much for one page. Use Export proof instead.`);
  const proof = await exportable(own);
  const [link, { parts, caveat, verdict, warnings: inProof }] = await Promise.all([
    linkTo(proof),
    readProof(proof),
  ]);
  if (verdict) return failure(verdict.reason);
  const save = () => saveAs(`${fileStem(proof)}.html`, pageOf({ proof, parts, handed, caveat, warnings }));
  const isLocal = /^(localhost|127\.|\[::1\])/.test(location.hostname);
  const linkOffer = html`<label>The link holds the whole result. Nothing is uploaded.
      <input readonly .value=${link ?? ""} @focus=${({ target }: Event) => (target as HTMLInputElement).select()}></label>
    ${isLocal ? warning("This wearer is on your own computer, so the link opens only here. Send others the file.") : nothing}`;
  return html`
    ${answerWarnings(warnings)}
    ${link && warnings.some((each) => !inProof.includes(each)) ? warning("Only the file shows every one of these warnings. With the link, pass them on yourself.") : nothing}
    ${proof.start.card.url ? nothing : warning("This hermit came from a file. Send its .wasm too, or they cannot verify the result.")}
    ${link ? linkOffer : html`<p>This result is too long for a link, so share it as a file.</p>`}
    <p class="quiet">The file is one page that any browser can read, and any wearer can verify.</p>
    <div class="row">
      ${link ? html`<copy-button label="Copy the link" .text=${link}></copy-button>` : nothing}
      <button type="button" @click=${save}>Save as a page</button>
    </div>`;
}

export async function shareDialog(proof: Proof, warnings: string[]) {
  const contents = await handedBack(proof)
    .then(async (handed) => html`${await disclosure(proof)}${await offers(proof, handed, warnings)}`)
    .catch((error) => failure(problemOf(error).message));
  const close = ({ target }: Event) => (target as Element).closest("dialog")?.close();
  return html`<dialog class="share" aria-label="Share this result">
    <div class="row spread"><h3>Share this result</h3><button @click=${close}>Close</button></div>
    ${contents}
  </dialog>`;
}
