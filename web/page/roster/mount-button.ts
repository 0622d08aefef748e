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
const isMounted = (sheet: Sheet) => entryFor(sheet)?.content_hash === sheet.card.content_hash;

export function mountButton({ sheet, naming }: OpenDraft) {
  if (!sheet.provenance) return nothing;
  if (isMounted(sheet)) return html`<a href="#roster" class="quiet">Mounted</a>`;
  async function mountIt() {
    problems.set(sheet, await changeRoster(() => mount({ ...naming })));
    changed();
  }
  return html`<button @click=${mountIt}>${entryFor(sheet) ? "Mount this one instead" : "Mount: keep a copy here"}</button>`;
}

export function mountNotes(draft: OpenDraft) {
  const { sheet } = draft;
  const entry = sheet.provenance && entryFor(sheet);
  const problem = !isMounted(sheet) && problems.get(sheet);
  if (problem) return failure(problem);
  if (!entry) return nothing;
  if (!isMounted(sheet))
    return warning(
      html`You keep a different version under this id, and this one starts no new run until you mount it instead.
        <button class="link" @click=${() => show(hermitScreen({ card: entry.id }, draft))}>Open yours</button>`,
    );
  return entry.update
    ? warning(
        html`This is the copy that you keep. Its publisher now lists another: <a href="#roster">see what changed</a>.`,
      )
    : nothing;
}
