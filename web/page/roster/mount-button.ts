import { html, nothing } from "lit";
import { mount, type Sheet } from "../../wearer";
import { show } from "../app/screen";
import { hermitScreen } from "../app/screens";
import type { OpenDraft } from "../form/draft";
import { changed } from "../ui/changes";
import { failure, warning } from "../ui/part";
import { changeRoster, mounted } from "./mounted";

/** Why a hermit could not be mounted. */
const problems = new WeakMap<Sheet, string | undefined>();

const entryFor = ({ card }: Sheet) => mounted.entries.find(({ id }) => id === card.id);
const hasMountedShell = (sheet: Sheet) => entryFor(sheet)?.content_hash === sheet.card.content_hash;

/** A run's card may be only the unsigned part that its proof keeps. */
const isMounted = ({ sheet, naming }: OpenDraft) =>
  hasMountedShell(sheet) && (naming.anywhere || (entryFor(sheet)?.signer ?? null) === sheet.signer);

function keyWarning(sheet: Sheet) {
  const pinned = entryFor(sheet)?.signer;
  if (!pinned || pinned === sheet.signer) return nothing;
  return html`<strong>This card is ${sheet.signer ? "signed by another key" : "not signed by any key"}. Yours is signed by
    <code>${pinned}</code>, so this may not be from the same author.</strong>`;
}

export function mountButton(draft: OpenDraft) {
  const { sheet, naming } = draft;
  if (!sheet.provenance) return nothing;
  if (isMounted(draft)) return html`<a href="#roster" class="quiet">Mounted</a>`;
  async function mountIt() {
    problems.set(sheet, await changeRoster(() => mount({ ...naming, hash: sheet.card.content_hash })));
    changed();
  }
  return html`<button @click=${mountIt}>${entryFor(sheet) ? "Mount this one instead" : "Mount: keep a copy here"}</button>`;
}

export function mountNotes(draft: OpenDraft) {
  const { sheet } = draft;
  const entry = sheet.provenance && entryFor(sheet);
  const problem = !isMounted(draft) && problems.get(sheet);
  if (problem) return failure(problem);
  if (!entry) return nothing;
  if (!isMounted(draft))
    return warning(
      html`${keyWarning(sheet)}
        ${hasMountedShell(sheet) ? "You keep this same file under another card." : "You keep a different version under this id, and this one starts no new run until you mount it instead."}
        <button class="link" @click=${() => show(hermitScreen({ card: entry.id }, draft))}>Open yours</button>`,
    );
  return entry.update
    ? warning(
        html`This is the copy that you keep. Its index now lists another${entry.update.warning ? ", which its key did not sign" : ""}: <a href="#roster">see what changed</a>.`,
      )
    : nothing;
}
