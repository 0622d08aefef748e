/** A run that asks, as a conversation: what the hermit printed, its question, and the answer. */

import type { Step } from "../../wearer";

export interface Turn {
  step: Step;
  /** Since the question before. */
  printed: string;
  question: string;
}

/** A proof that has not been replayed may hold any request. */
export function askedIn({ request }: Pick<Step, "request">): { text: string; after: number } {
  try {
    const { text, after } = JSON.parse(request);
    if (typeof text === "string" && Number.isInteger(after)) return { text, after };
  } catch {
    // It is shown as it is.
  }
  return { text: request, after: 0 };
}

/** `rest` is what was printed after the last answer. */
export function turnsOf(steps: Step[], stdout: string): { turns: Turn[]; rest: string } {
  const asks = steps.filter((step) => step.import === "ask");
  if (!asks.length) return { turns: [], rest: stdout };
  const [bytes, decoder] = [new TextEncoder().encode(stdout), new TextDecoder("utf-8", { ignoreBOM: true })];
  let at = 0;
  const turns = asks.map((step) => {
    const { text, after } = askedIn(step);
    const from = at;
    at = Math.max(at, after);
    return { step, question: text, printed: decoder.decode(bytes.subarray(from, at), { stream: true }) };
  });
  return { turns, rest: decoder.decode(bytes.subarray(at)) };
}
