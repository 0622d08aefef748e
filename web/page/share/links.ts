/** Addresses and markup that lead back to a hermit and what is typed in its form. */

import { type Sheet, SITE } from "../../wearer";
import { addressOf, type Link } from "../app/address";
import type { Draft } from "../form/draft";
import { mounted } from "../roster/mounted";

const pageOf = (url: string) => url.split(/[?#]/)[0];

/** With addresses that work from anywhere. */
const whole = ({ card, recording, example_dataset }: Sheet) =>
  JSON.stringify({
    ...card,
    recording: recording || undefined,
    example_dataset: example_dataset || undefined,
  });

function reference(sheet: Sheet, base = document.baseURI): Link {
  const { card, source } = sheet;
  const isSuperseded = mounted.entries.some(
    (entry) => entry.content_hash === card.content_hash && entry.update,
  );
  // A pasted card has no address of its own, and an index no longer lists a superseded one.
  if (pageOf(source) === pageOf(base) || isSuperseded) return { card: whole(sheet) };
  const [root, listed] = source.split("/api/functions");
  if (listed !== undefined) return { card: card.id, index: `${root}/` === SITE ? undefined : root };
  // Any other file may list several cards.
  const isItsOwn = ["card", card.id].some((name) => pageOf(source).endsWith(`/${name}.json`));
  return { card: isItsOwn ? source : `${source}#id=${encodeURIComponent(card.id)}` };
}

/** How another page would name this hermit. Nothing for a file without a card. */
export function linkFor({ sheet, naming }: Draft): Link | undefined {
  if (!sheet?.provenance) return undefined;
  const isMounted = mounted.entries.some(({ content_hash }) => content_hash === sheet.card.content_hash);
  return { ...reference(sheet, naming.base), hash: isMounted ? sheet.card.content_hash : naming.hash };
}

const LONGEST_TASK = 100_000; // escaped, it may be nine times as long, and browsers refuse over a megabyte

/** A link or a snippet carries no document, and nothing that is too long for an address. */
function carried({ task, given, mayQuoteDocument }: Draft): Link | undefined {
  const typed = Object.entries(given).filter(
    (entry): entry is [string, string] => typeof entry[1] === "string",
  );
  if (mayQuoteDocument || task.length + typed.flat().join("").length > LONGEST_TASK) return undefined;
  return { task, inputs: typed.length ? Object.fromEntries(typed) : undefined };
}

/** Whether a link has all that the wearer gave. */
export const carriesTask = (draft: Draft) => !draft.mayHoldDocument && Boolean(carried(draft));

export const leftOut = (draft: Draft) =>
  carried(draft) ? "documents" : draft.sheet?.inputs.length ? "inputs" : "task";

export const linkToHermit = (draft?: Draft) =>
  `${SITE}index.html${addressOf({ view: "find", link: draft ? { ...linkFor(draft), ...carried(draft) } : {} })}`;

/** Markdown and its extensions read these even inside a tag, and a site's templates read `{{` and `{%`. */
const MARKUP = /[&<>\t\n\r`[\]\\*$]|\{(?!")|\+(?=\+)/g;
const entity = (mark: string) => `&#${mark.charCodeAt(0)};`;

const attribute = (name: string, value: string, quote = '"') =>
  `${name}=${quote}${value.replace(MARKUP, entity).replaceAll(quote, entity)}${quote}`;

export function embedSnippet(draft: Draft) {
  const { card, recording, example_dataset: dataset } = draft.sheet as Sheet;
  const { inputs, ...link } = { ...linkFor(draft), ...carried(draft) };
  const attributes = {
    ...link,
    skill: card.skill,
    hash: card.content_hash,
    recording,
    dataset,
  };
  const lines = Object.entries(attributes).flatMap(([name, value]) => (value ? attribute(name, value) : []));
  if (inputs) lines.push(attribute("inputs", JSON.stringify(inputs), "'"));
  return `<script src="${SITE}embed.js" defer></script>\n<hermit-wear ${lines.join("\n  ")}></hermit-wear>`;
}
