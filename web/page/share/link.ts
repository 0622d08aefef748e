/** A link with a whole proof in its fragment, which no server sees. Python unpacks it. */

import { type Proof, proofFile, SITE } from "../../wearer";
import { addressOf } from "../app/address";

const LONGEST = 8000; // mail and chat cut longer ones
const BEST_RATIO = 1032; // of deflate

/** Nothing where it would be too long. */
export async function linkTo(proof: Proof) {
  if (proofFile(proof).size > LONGEST * BEST_RATIO) return undefined;
  const deflated = new Blob([JSON.stringify(proof)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  if (bytes.length > LONGEST) return undefined;
  const packed = btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
  const link = `${SITE}index.html${addressOf({ view: "result", packed })}`;
  return link.length <= LONGEST ? link : undefined;
}
