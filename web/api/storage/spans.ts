/** A task can be megabytes long, so a record holds where its parts lie in it, and no second copy. */

import type { Parts, Start } from "../shapes";

/** A part that is not in one piece is held as text. */
type Span = [from: number, to: number] | string;
export type Spans = Record<Exclude<keyof Parts, "inputs">, Span> & Pick<Parts, "inputs">;

export function spansOf({ args }: Start, { carried, question, notes, inputs }: Parts): Spans {
  const task = args.join("\n");
  function find(part: string): Span {
    const from = task.indexOf(part);
    return from < 0 ? part : [from, from + part.length];
  }
  return { carried: find(carried), question: find(question), notes: find(notes), ...(inputs && { inputs }) };
}

export function partsAt({ args }: Start, spans?: Spans): Parts {
  const task = args.join("\n");
  const { carried = "", question = task, notes = "", inputs } = spans ?? {};
  const cut = (span: Span) => (typeof span === "string" ? span : task.slice(...span));
  return { carried: cut(carried), question: cut(question), notes: cut(notes), ...(inputs && { inputs }) };
}
