import { perform } from "../perform";
import { type Step, WARNING_NOTES } from "../shapes";

export const UNREAD = "Some of its steps have warnings. Look at them one by one.";

/** For a run whose ending is not at hand. Most have nothing to warn of, and need no Python. */
export async function warningsOf(steps: Step[], given: string[] = []) {
  if (!steps.some(({ notes }) => WARNING_NOTES.some((name) => name in notes))) return given;
  // Only a query's request is read, and no reply.
  const brief = steps.map((step) => ({
    ...step,
    reply: "",
    request: step.import === "query" ? step.request : "",
  }));
  const found = await perform("warnings", { steps: brief }, {}).catch(() => [UNREAD]);
  return [...given, ...found];
}
