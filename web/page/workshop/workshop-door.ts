/** The ways into the workshop, which is loaded only when one is taken. */

import { html, nothing } from "lit";
import { show, workshopScreen } from "../app/screen";
import type { OpenDraft } from "../form/draft";
import { changed } from "../ui/changes";
import { loadProgress } from "../ui/load-progress";
import { notLoaded } from "../ui/on-first-use";
import { failure } from "../ui/part";

type Workshop = typeof import("./workshop-view");

let loading: Promise<Workshop | undefined> | undefined;
let view: unknown;

function workshop() {
  loading ??= import("./workshop-view")
    .catch(() => undefined)
    .then((loaded) => {
      view = loaded ? html`<workshop-view></workshop-view>` : failure(notLoaded("workshop"));
      changed();
      return loaded;
    });
  return loading;
}

export function workshopDoor() {
  workshop();
  return view ?? loadProgress("Opening the workshop");
}

export const dropInWorkshop = async (files: File[]) => (await workshop())?.addFiles(files);

export function workshopButton(draft: OpenDraft) {
  async function open() {
    show(workshopScreen);
    (await workshop())?.openHermit(draft);
  }
  return draft.sheet.python ? html`<button @click=${open}>Open in the workshop</button>` : nothing;
}
