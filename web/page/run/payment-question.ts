import { html, nothing } from "lit";
import { clipped, visible } from "../ui/format";
import { warning } from "../ui/part";
import type { Run } from "./run";

const WALLETS = { dollars: "an Ethereum wallet", sats: "a Lightning wallet with WebLN" };

export function paymentQuestion(payment: NonNullable<Run["payment"]>) {
  const { amount, currency, network, payee, url, spent, left, again, wallets, decide } = payment;
  return html`<div class="note warn question payment" role="group" aria-labelledby="question">
    <h3 id="question" tabindex="-1">${again ? `Send the payment of ${amount} again?` : `Pay ${amount} for this address?`}</h3>
    ${again ? html`<p>The first try brought nothing back, and already counts as spent. This is the same authorization, so you cannot be charged twice.</p>` : nothing}
    <dl class="facts">
      <dt>Address</dt><dd>${visible(url)}</dd>
      <dt>Amount</dt><dd>${amount}${currency === "dollars" ? " in USDC" : ", plus your wallet's routing fee"}</dd>
      <dt>Network</dt><dd>${network}</dd>
      <dt>Payee</dt><dd>${payee}</dd>
      <dt>So far</dt><dd>${spent} spent, ${left} left of your limit</dd>
    </dl>
    ${currency === "sats" ? html`<p>This buys a token for that host, which is lost if the run stops or the page is closed.</p>` : nothing}
    ${wallets.length ? nothing : warning(`This browser has no wallet for that. Add ${WALLETS[currency]}, reload this page and resume the run.`)}
    <div class="row">
      ${wallets.map((wallet) => html`<button class="primary" @click=${() => decide(wallet)}>${again ? "Sign again" : "Pay"} with ${clipped(wallet.name, 40)}</button>`)}
      <button class="danger" @click=${() => decide(false)}>Decline</button>
    </div>
    <p class="quiet">If you decline, the hermit is told that payment is required, and goes on.</p>
  </div>`;
}
