/** The link is idle while Python starts, so a shell of this site's is fetched and hashed then. */

import { fetchShell, pythonRuntime, SITE } from "../../wearer";

/** Only a guess. Python still reads the card, and asks for the shell that it names. */
export async function fetchShellAhead(id: string) {
  const index = `${SITE}api/functions`;
  try {
    const cards: { id: string; url: string; content_hash: string }[] = await (await fetch(index)).json();
    const card = cards.find((each) => each.id === id);
    const url = card && new URL(card.url, index).href;
    if (!card || !url?.startsWith(SITE)) return;
    await pythonRuntime();
    await fetchShell({ pin: card.content_hash, url });
  } catch {
    // Whatever is wrong is reported when the shell is really wanted.
  }
}
