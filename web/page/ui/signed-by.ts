import { html } from "lit";

/** The whole fingerprint, since a key can be made to match a part of one. */
export const signedBy = (signer: string) =>
  html`<p class="signer"><span class="badge done">Signed by</span> <code>${signer}</code></p>`;
