import type { WearerError } from "../errors";
import { named, perform } from "../perform";
import { PRIVATE_NOTES, REFUTED, UNCHECKED } from "../shapes";
import type { Bundle, Code, ProofSource, Result, Verdict, VerifyOptions, Watching } from "../types";
import { proofFile } from "./proof-file";
import { supervise } from "./supervise";
import { Transcript } from "./transcript";

/** Runs a proof's shell against its recorded replies, with the events and the result of a live run. */
export async function replay(
  source: ProofSource,
  options: VerifyOptions = {},
): Promise<Result & { verdict: Verdict }> {
  const proof = proofFile(source);
  const given = { ...named(options), proof_size: proof.size, budget: options.budget };
  let verdict: Verdict | undefined;
  const { result, failure } = await supervise(
    new Transcript(options.onEvent),
    options,
    async (supervised) => {
      const ending = await perform("replay", given, { ...options, ...supervised, proof });
      verdict = ending.verdict;
      return ending;
    },
  );
  return { ...result, verdict: verdict ?? cutShort(failure as WearerError) };
}

/** Python was ended, or never began, so its table speaks for it. */
export function cutShort({ code, message, step }: Pick<WearerError, "code" | "message" | "step">): Verdict {
  const kind: Verdict = (UNCHECKED as Partial<Record<Code, Verdict>>)[code] ?? REFUTED;
  return { ...kind, reason: kind.reason || message, code, step };
}

/** Checks a proof's shape and chain, so that it can be shown. It fetches and runs nothing of the hermit's. */
export async function readProof(source: ProofSource, options: Watching = {}) {
  const proof = proofFile(source);
  return perform("claim", { ...named({}), proof_size: proof.size }, { ...options, proof });
}

/** A proof as it may be handed on. Only one from an earlier release has a model's hidden reasoning to take out. */
export async function exportable(bundle: Bundle): Promise<Bundle> {
  const steps = [bundle, ...(bundle.evidence ?? [])].flatMap((run) => run.steps);
  if (!steps.some(({ notes }) => PRIVATE_NOTES.some((name) => name in notes))) return bundle;
  const proof = proofFile(bundle);
  return perform("exportable", { ...named({}), proof_size: proof.size }, { proof });
}

/** All that a reader of this proof would learn, as the items of a list. */
export function disclosed({ start, steps, end, evidence }: Bundle) {
  const bare = steps.map((step) => ({ ...step, request: "", reply: "" }));
  return perform(
    "disclosed",
    { start, steps: bare, stderr: end?.stderr ?? "", earlier: evidence?.length ?? 0 },
    {},
  );
}

/** Says whether a proof's output follows from its shell and its replies. */
export const verify = async (proof: ProofSource, options?: VerifyOptions) =>
  (await replay(proof, options)).verdict;
