/** The link is idle while Python starts, so a shell of this site's is brought into the browser's cache then. */

import { pythonRuntime, SITE } from "../../wearer";

/** Only a guess. Python still reads the card, and asks for the shell that it names. */
export async function fetchShellAhead(id: string) {
  const index = `${SITE}api/functions`;
  try {
    const cards: { id: string; url: string }[] = await (await fetch(index)).json();
    const url = cards.find((card) => card.id === id)?.url;
    const shell = url && new URL(url, index).href;
    if (!shell?.startsWith(SITE)) return;
    await pythonRuntime();
    await (await fetch(shell)).blob();
  } catch {
    // Whatever is wrong is reported when the shell is really wanted.
  }
}
