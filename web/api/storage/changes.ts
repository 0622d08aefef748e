/** Tells every tab of this site, this one too, that something stored has changed. */

import type { StoredChange } from "../types";

const CHANNEL = "hermit-wearer:stored";
let sender: BroadcastChannel | undefined;

export function announce(what: StoredChange["what"], id: string) {
  sender ??= new BroadcastChannel(CHANNEL);
  sender.postMessage({ what, id });
}

/** Gives the function that stops listening. */
export function onStored(listener: (change: StoredChange) => void) {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = ({ data }) => listener(data);
  return () => channel.close();
}
