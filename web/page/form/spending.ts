/** The form's spending limit. Only the wearer's typing sets it, or the terms of a run in their own history. */

import type { Pay } from "../../wearer";

/** A page that frames this one could cover the question with a picture of its own. */
export const isFramed = () => window !== top;

const figure = (given: Pay["dollars"]) => Number(String(given).trim().replace("$", "")) || 0;

export class Spending {
  dollars: number;
  sats: number;
  private readonly account?: string;

  constructor(kept?: Pay) {
    [this.dollars, this.sats, this.account] = [figure(kept?.dollars), figure(kept?.sats), kept?.account];
  }

  /** As the option `pay`. */
  get limit(): Pay | undefined {
    const [dollars, sats] = [this.dollars, this.sats].map((most) => (most > 0 ? most : undefined));
    return (dollars || sats) && !isFramed() ? { dollars, sats, account: this.account } : undefined;
  }

  get inWords() {
    const { dollars, sats } = this.limit ?? {};
    const money = { style: "currency", currency: "USD", maximumFractionDigits: 6 } as const;
    return [dollars?.toLocaleString("en-US", money), sats && `${sats.toLocaleString("en-US")} sat`]
      .filter(Boolean)
      .join(" and ");
  }
}
