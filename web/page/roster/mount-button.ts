import { html, nothing } from "lit";
import { mount, type Sheet } from "../../wearer";
import { show } from "../app/screen";
import { hermitScreen } from "../app/screens";
import type { OpenDraft } from "../form/draft";
import { failure, warning } from "../ui/part";
import { changeRoster, mounted } from "./mounted";

const entryFor = ({ card }: Sheet) => mounted.entries.find(({ id }) => id === card.id);

export function mountButton({ sheet, naming }: OpenDraft) {
  if (!sheet.provenance) return nothing;
  const entry = entryFor(sheet);
  if (entry?.content_hash === sheet.card.content_hash)
    return html`<a href="#roster" class="quiet">Mounted</a>`;
  const mountIt = () => changeRoster(() => mount({ ...naming }));
  return html`<button @click=${mountIt}>${entry ? "Mount this one instead" : "Mount: keep a copy here"}</button>`;
}

export function mountNotes(draft: OpenDraft) {
  const { sheet } = draft;
  const entry = sheet.provenance && entryFor(sheet);
  if (mounted.problem) return failure(mounted.problem);
  if (!entry) return nothing;
  if (entry.content_hash !== sheet.card.content_hash)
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
