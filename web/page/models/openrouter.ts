/** "Sign in with OpenRouter": a key by PKCE, with no backend. */

import { setKey } from "./keys";

const STORE = "hermit-wearer:sign-in";

interface Pending {
  origin: string;
  verifier: string;
  /** The address to come back to, which fills the form again. */
  back: string;
}

export const canSignIn = () => Boolean(crypto.subtle);

const base64url = (bytes: Uint8Array) =>
  btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

/** With no callback, OpenRouter shows the code for pasting, which is how a frame signs in. */
export async function signInAddress(origin: string, callback?: string) {
  const verifier = base64url(crypto.getRandomValues(new Uint8Array(32)));
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const query = new URLSearchParams({
    code_challenge: base64url(new Uint8Array(digest)),
    code_challenge_method: "S256",
  });
  query.set(callback ? "callback_url" : "key_label", callback ?? "Hermit Wearer");
  return { verifier, address: `${origin}/auth?${query}` };
}

export async function leaveToSignIn(origin: string, back: string) {
  const { verifier, address } = await signInAddress(origin, location.origin + location.pathname);
  sessionStorage.setItem(STORE, JSON.stringify({ origin, verifier, back } satisfies Pending));
  location.assign(address);
}

export async function redeem(origin: string, verifier: string, code: string) {
  const body = JSON.stringify({ code, code_verifier: verifier, code_challenge_method: "S256" });
  const init = { method: "POST", body, headers: { "content-type": "application/json" } };
  const response = await fetch(`${origin}/api/v1/auth/keys`, init).catch(() => undefined);
  const reply = await response?.json().catch(() => undefined);
  if (typeof reply?.key === "string") return void setKey(origin, reply.key);
  const why = response ? `HTTP ${response.status}; a code lasts 10 minutes` : "it could not be reached";
  throw new Error(`OpenRouter gave no key (${why}). Sign in again, or paste a key.`);
}

/** A code counts only if this tab went to fetch one, so a link cannot slip its own key in. */
export function finishSignIn(): Promise<void> | undefined {
  const code = new URLSearchParams(location.search).get("code");
  let pending: Pending | null = null;
  try {
    pending = JSON.parse(sessionStorage.getItem(STORE) ?? "null");
    sessionStorage.removeItem(STORE);
  } catch {
    return undefined; // storage is blocked, so no sign-in left from here
  }
  if (!code || !pending) return undefined;
  history.replaceState(null, "", pending.back);
  return redeem(pending.origin, pending.verifier, code);
}
