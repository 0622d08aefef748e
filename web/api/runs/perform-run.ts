/** Gives Python a caller's options for a run, with what this browser remembers. */

import { readInputs, taskText } from "../documents";
import { describeFiles } from "../files";
import type { Caller } from "../needs/caller";
import { named, perform } from "../perform";
import type { Note, RunInput } from "../shapes";
import { storedWith } from "../storage/history";
import { mountsForRun, pinsOf, readMountsAhead, throughRoster } from "../storage/mounts";
import { rememberedGrants } from "../storage/remembered";
import { proofFile } from "./proof-file";

/** Only a proof that is given as an object is known before Python has read it. */
export const resumedProof = ({ resume }: Caller) =>
  resume && typeof resume === "object" && "steps" in resume ? resume : null;

export async function performRun<K extends "terms" | "prepare" | "run">(operation: K, asked: Caller) {
  if (operation === "prepare") readMountsAhead();
  const roster = await mountsForRun();
  const proof = asked.resume == null ? undefined : proofFile(asked.resume);
  const earlier = resumedProof(asked);
  const caller: Caller = { ...(proof ? asked : await throughRoster(asked, roster)), proof };
  const {
    task,
    documents,
    warnings = caller.warnings,
  } = operation === "run" ? await taskText(caller) : { task: undefined };
  const { args, brain, budget, secrets, grants, approvals, rewind, reading, follow, accept } = caller;
  // `wear` has looked them up, and preparing needs none.
  const notes = operation === "run" ? (caller.notes as Note[] | undefined) : undefined;
  const given: RunInput = {
    ...named(caller),
    ...{ task, args, budget, secrets, approvals, rewind, reading, notes, follow, accept, warnings },
    documents,
    inputs: operation === "run" ? await readInputs(caller) : undefined,
    private: caller.private,
    stored: earlier ? await storedWith(earlier).catch(() => undefined) : undefined,
    brain:
      typeof brain === "function" ? { kind: "asked", name: brain.label ?? "a function in the page" } : brain,
    pay: caller.pay,
    other_keys: caller.otherKeys,
    grants: { http_get: grants?.http_get },
    files: describeFiles(grants?.query),
    proof_size: proof?.size,
    remembered: rememberedGrants(),
    mounted: pinsOf(roster),
    keep: Boolean(caller.logName),
  };
  return perform(operation, given, caller);
}
