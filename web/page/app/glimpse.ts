/** What a link's hermit seems to be, before Python has started. Python still reads the card, and decides. */

import { fetchShell, publishedFile, pythonArrived, SITE } from "../../wearer";
import type { Link } from "./address";

/** Nothing has checked it, so any field may be of any type. */
export type Glimpse = { id: string } & Record<string, unknown>;

const INDEX = `${SITE}api/functions`;
const MOST_BYTES = 1 << 20;

/** The connection is idle while Python starts, so the shell is fetched and hashed then. */
async function fetchShellAhead({ url, content_hash }: Glimpse) {
  const { href } = new URL(String(url), INDEX);
  if (!href.startsWith(SITE)) return;
  await pythonArrived();
  await fetchShell({ pin: String(content_hash), url: href });
}

/** One card, or the one that the address names among several. */
async function cardAt(address: string): Promise<Glimpse | undefined> {
  const file = await publishedFile(address, { limit: MOST_BYTES });
  const cards: Glimpse[] = file ? [JSON.parse(await file.text())].flat() : [];
  const { search, hash } = new URL(address);
  const wanted = new URLSearchParams(`${search}&${hash.slice(1)}`).get("id");
  return cards.find(({ id }) => (wanted ? id === wanted : cards.length === 1));
}

async function look({ card = "", index, hash }: Link): Promise<Glimpse | undefined> {
  if (card.startsWith("{")) return JSON.parse(card);
  if (/^https?:/.test(card)) {
    const found = await cardAt(card);
    return found && hash && hash !== found.content_hash ? { id: found.id } : found;
  }
  if (index) return /^[\w-]+$/.test(card) ? { id: card } : undefined;
  const listed = ((await (await fetch(INDEX)).json()) as Glimpse[]).find(({ id }) => id === card);
  if (!listed || (hash && hash !== listed.content_hash)) return listed && { id: card };
  fetchShellAhead(listed).catch(() => {});
  return listed;
}

/** Whatever is wrong is reported when the hermit is really opened. */
export async function glimpseOf(link: Link) {
  const glimpse = await look(link).catch(() => undefined);
  return typeof glimpse?.id === "string" ? glimpse : undefined;
}
