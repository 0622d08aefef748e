/** Meets the needs that Python raises: whatever only arrives asynchronously. */

import { lacks } from "../missing";
import { relay } from "../net/companion";
import type { Walls } from "../net/wall";
import type { Answers, Need } from "../shapes";
import { rememberedGrants } from "../storage/remembered";
import { startedMemory } from "../storage/started";
import type { BrainFunction } from "../types";
import { bundle, kit } from "../worker/runtime";
import { decide } from "./approval";
import type { Caller } from "./caller";
import { fetchFor } from "./fetch";
import { probe } from "./probe";
import { answer } from "./question";
import { think } from "./reply";
import { provideShell, relayShell } from "./shell";

/** The worker meets the other kinds. */
type Kind = Exclude<keyof Answers, "xhr">;
export type PageNeed<K extends Kind = Kind> = Extract<Need, { kind: K }>;

const wallet = () => import("./wallet").catch(lacks("code for payments"));

const MEETING: { [K in Kind]: (need: PageNeed<K>, caller: Caller, walls: Walls) => Promise<Answers[K]> } = {
  approval: ({ kind: _, ...question }, caller) => decide(question, caller),
  bundle: async ({ name }) => ({ attachment: await bundle(name) }),
  fetch: (need, { signal }, walls) => fetchFor(need, walls, signal),
  file: async ({ position }, { grants }) => ({ attachment: grants?.query?.[position] as Blob }),
  invoice: async (need, caller) => (await wallet()).payInvoice(need, caller),
  kit: async () => ({ attachment: await kit() }),
  ledger: async (need) => (await import("../storage/ledger").catch(lacks("ledger"))).exchange(need),
  log: async (_, { logName }) => ({ name: (await logName?.()) ?? null }),
  payment: async (need, caller) => (await wallet()).agree(need, caller),
  probe: ({ url }, _, walls) => probe(url, walls),
  proof: async (_, { proof }) => ({ attachment: proof as Blob }),
  question: ({ kind: _, ...question }, caller) => answer(question, caller),
  relay: (need, caller) => (need.pin ? relayShell(need, caller) : relay(need, caller.signal)),
  remembered: async () => ({ grants: rememberedGrants() }),
  reply: (need, { brain, signal }) => think(brain as BrainFunction, need, signal),
  shell: provideShell,
  signature: async (need, caller) => (await wallet()).sign(need, caller),
  async started({ key }) {
    const attachment = await startedMemory(key);
    return attachment ? { attachment } : { failure: "absent" };
  },
};

export function meet<K extends Kind>(need: PageNeed<K>, caller: Caller, walls: Walls): Promise<Answers[K]> {
  return MEETING[(need as PageNeed).kind as K](need, caller, walls);
}
