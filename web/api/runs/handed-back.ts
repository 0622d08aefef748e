import { perform } from "../perform";
import type { HandedBack, Proof } from "../shapes";

/** Whether Python may find marked lines in its stderr. */
export const hasMarks = ({ end }: Proof) => Boolean(end?.stderr.includes("\x1e"));

/** The files and data that a proof claims, and the rest of its stderr. Nothing is run. */
export async function handedBack(proof: Proof): Promise<HandedBack> {
  const stderr = proof.end?.stderr ?? "";
  return hasMarks(proof) ? perform("handed_back", { stderr }, {}) : { stderr, files: [], data: null };
}
