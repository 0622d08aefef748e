/** One search for hermits. A link's index belongs to that link's search alone. */

import { type Found, find, type Naming, type Problem, problemOf } from "../../wearer";
import type { Link } from "../app/address";
import { changed } from "../ui/changes";
import { loading, noteLoading } from "../ui/loading";

export class Search {
  found?: Found;
  problem?: Problem;
  busy = true;

  constructor(readonly link: Link) {}

  /** Gives the hermit, if the text named exactly one. */
  async look(): Promise<Naming | undefined> {
    const { card, index, hash } = this.link;
    const outcome = await find(card, { index, onEvent: noteLoading }).catch(problemOf);
    if ("exact" in outcome && outcome.exact) {
      const [found] = outcome.cards;
      // With its index down it is the mounted copy, which a link to another version does not mean.
      const isMeant = !outcome.problems.length || !hash || hash === found.card.content_hash;
      if (isMeant) return { ...found, hash };
    }
    Object.assign(this, "exact" in outcome ? { found: outcome } : { problem: outcome }, { busy: false });
    loading.now = undefined;
    changed();
  }
}
