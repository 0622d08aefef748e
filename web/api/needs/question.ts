/** A hermit's question goes to the caller's `ask`. */

import type { Answered, Failure, HermitQuestion } from "../shapes";
import type { Caller } from "./caller";

export async function answer(question: HermitQuestion, { ask, signal }: Caller): Promise<Answered | Failure> {
  try {
    const text: unknown = await ask?.(question, { signal });
    if (typeof text === "string" || typeof text === "number") return { text: String(text) };
    return { failure: text == null ? "" : "`ask` did not return text" };
  } catch (error) {
    return { failure: error instanceof Error ? error.message : String(error) };
  }
}
