/** Tells this site's other tabs and widgets which model was chosen. Only pages of our own origin can hear or speak. */

import { changed } from "../ui/changes";
import { brain, type Choice } from "./brain";
import { keyFor } from "./keys";
import { PRESETS } from "./presets";

interface Offer {
  choice: Choice;
  key: string;
  at: number;
}

export const elsewhere: { offer?: Offer } = {};
export const isWidget = window !== top;
let own: Omit<Offer, "key"> | undefined;

function connect() {
  try {
    return new BroadcastChannel(`hermit-wearer:model:${isWidget ? "widgets" : "tabs"}`);
  } catch {
    return undefined; // some browsers block it along with storage
  }
}

const channel = connect();

function tell() {
  if (!own) return;
  // Any page of this origin could listen. It can reach into a widget anyway, but not into another tab.
  channel?.postMessage({ ...own, key: isWidget ? keyFor(own.choice.url) : "" } satisfies Offer);
}

export function announceChoice() {
  elsewhere.offer = undefined;
  // A loaded model and a companion belong to one page.
  const travels = brain.preset in PRESETS || brain.preset === "hand";
  const choice = brain.preset === "hand" ? { ...brain, url: "", model: "" } : { ...brain };
  own = travels ? { choice, at: Date.now() } : undefined;
  tell();
}

/** The newest choice made elsewhere, unless it is in use here already. */
export function offeredChoice() {
  if (!elsewhere.offer) return undefined;
  const { choice, key } = elsewhere.offer;
  const fields = choice.preset in PRESETS ? (["kind", "url", "model", "workspace"] as const) : [];
  const isSame = choice.preset === brain.preset && fields.every((name) => choice[name] === brain[name]);
  return isSame && (!key || key === keyFor(choice.url)) ? undefined : choice;
}

channel?.addEventListener("message", ({ data }: MessageEvent<Offer | "ask">) => {
  if (data === "ask") return tell();
  if (data.at > Math.max(own?.at ?? 0, elsewhere.offer?.at ?? 0)) elsewhere.offer = data;
  changed();
});
channel?.postMessage("ask");
