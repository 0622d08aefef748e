/** Brings the task on show back after a reload, with the mark that it may be a document's text. */

import type { Draft } from "../form/draft";
import { redraws } from "../ui/changes";
import { unsent } from "../ui/unsent";
import { shownDraft } from "./screen";

type Typed = Pick<Draft, "task" | "recalled"> & { address: string };

export function keepTypedTask(name = "task") {
  let left = unsent.get<Typed>(name);
  if (left?.address !== location.href) left = undefined;
  redraws.add(() => {
    const draft = shownDraft();
    if (!draft) return;
    if (left?.task && left.address === location.href)
      Object.assign(draft, { task: left.task, recalled: left.recalled });
    left = undefined;
    const recalled = draft.mayHoldDocument ? { warnings: draft.warnings } : undefined;
    unsent.set(name, { address: location.href, task: draft.task, recalled } satisfies Typed);
  });
}
