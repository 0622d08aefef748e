/** Tells the notes in a run's task from what the wearer asked, so that they reach no form or link unasked. */

import type { Start } from "../../wearer";

/** Python has checked that the first argument ends with them: each a line of source, and its text between two fences. */
export function splitNotes({ args, given = [] }: Pick<Start, "args" | "given">) {
  const [first = "", ...others] = args;
  let own = first;
  for (const cited of [...given].reverse()) {
    if (cited.kind !== "note") continue;
    const fence = own.length - own.lastIndexOf("\n");
    own = own.slice(0, -(cited.text.length + 2 * fence + 1));
    own = own.slice(0, Math.max(0, own.lastIndexOf("\n\n")));
  }
  return { task: [own, ...others].join("\n"), notes: first.slice(own.length).trimStart() };
}
