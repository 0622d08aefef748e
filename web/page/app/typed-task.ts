/** Brings the task and inputs on show back after a reload, with the mark that it may be a document's text. */

import type { Draft } from "../form/draft";
import { redraws } from "../ui/changes";
import { unsent } from "../ui/unsent";
import { shownDraft } from "./screen";

type Typed = Pick<Draft, "task" | "inputs" | "recalled"> & { address: string };

export function keepTypedTask(name = "task") {
  let left = unsent.get<Typed>(name);
  if (left?.address !== location.href) left = undefined;
  redraws.add(() => {
    const draft = shownDraft();
    if (!draft) return;
    const {
      task,
      inputs = {},
      recalled: mark,
    } = left?.address === location.href ? left : ({} as Partial<Typed>);
    if (task || Object.keys(inputs).length) Object.assign(draft, { task, inputs, recalled: mark });
    left = undefined;
    const recalled = draft.mayQuoteDocument ? { warnings: draft.warnings } : undefined;
    unsent.set(name, {
      address: location.href,
      task: draft.task,
      inputs: draft.inputs,
      recalled,
    } satisfies Typed);
  });
}
