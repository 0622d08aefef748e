/** The form's spending limit. Only the wearer's typing sets it, or the terms of a run in their own history. */

import type { Pay } from "../../wearer";

/** A page that frames this one could cover the question with a picture of its own. */
export const isFramed = () => window !== top;

export const figure = (given: Pay["dollars"]) =>
  Math.max(0, Number(String(given).trim().replace("$", ""))) || undefined;

/** As the option `pay`. */
export function limitOf(pay: Pay = {}) {
  const [dollars, sats] = [figure(pay.dollars), figure(pay.sats)];
  return (dollars || sats) && !isFramed() ? { dollars, sats, account: pay.account } : undefined;
}

export function limitInWords(pay?: Pay) {
  const { dollars, sats } = limitOf(pay) ?? {};
  const money = { style: "currency", currency: "USD", maximumFractionDigits: 6 } as const;
  return [dollars?.toLocaleString("en-US", money), sats && `${sats.toLocaleString("en-US")} sat`]
    .filter(Boolean)
    .join(" and ");
}
