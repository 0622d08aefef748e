/** Brains that are functions. */

import type { Failure, Replied, ReplyNeed } from "../shapes";
import type { BrainFunction } from "../types";

export async function think(
  brain: BrainFunction,
  { request, prompt, messages }: ReplyNeed,
  signal?: AbortSignal,
): Promise<Replied | Failure> {
  try {
    const reply = await brain(request, { prompt, messages, signal });
    const { text, tokens_in, tokens_out, finish_reason, prompt_cut, warning }: Replied =
      typeof reply === "string" ? { text: reply } : { ...reply };
    return typeof text === "string"
      ? { text, tokens_in, tokens_out, finish_reason, prompt_cut, warning }
      : { failure: "the function did not return text" };
  } catch (error) {
    return { failure: error instanceof Error ? error.message : String(error) };
  }
}
