/** What the wearer can do with a hermit or a run. */

import { type Budget, type Proof, SPENT_BUDGETS, type Step, type WearOptions } from "../../wearer";
import { showRun } from "../app/screen";
import type { Draft } from "../form/draft";
import { withModel } from "../models/chooser";
import { until } from "../ui/changes";
import { Run } from "./run";
import { NO_OUTPUT } from "./run-storage";

const SPENT: Partial<Record<string, keyof Budget>> = SPENT_BUDGETS;

function begin(run: Run) {
  showRun(run);
  return run.wear();
}

/** Even an empty task would count as a second value beside them. */
const namedInputs = ({ sheet, task, given }: Draft) =>
  sheet?.inputs.length ? { task: task || undefined, inputs: given } : {};

export const wearIt = (draft: Draft) =>
  withModel(draft, () =>
    begin(
      Object.assign(new Run("own", draft, draft.task), {
        giving: { notes: draft.notes, warnings: draft.warnings, ...namedInputs(draft) },
      }),
    ),
  );

export const followUp = (earlier: Run, question: string, onAsked: () => void) =>
  withModel(earlier.draft, async () => {
    const { draft, id, isPrivate, readsReadersOwn, givenWarnings, proof } = earlier;
    const giving = { notes: draft.notes, warnings: givenWarnings, follow: proof };
    const run = Object.assign(new Run("own", draft, question), {
      follows: id,
      isPrivate,
      readsReadersOwn,
      giving,
    });
    await begin(run);
    if (run.start) onAsked();
  });

/** The budget that ended the run, unless the wearer has raised it since. */
export function budgetToDouble({ ending, budget, draft }: Run) {
  const spent = SPENT[ending?.error?.code ?? ""];
  return spent && draft.settings && draft.settings.budget[spent] <= (budget?.[spent] ?? Infinity)
    ? spent
    : undefined;
}

/** A run that takes over from a recording, a proof or a step of another. */
function branch(from: Run, rewind?: WearOptions["rewind"]) {
  const run = new Run("own", from.draft).show(from.proof as Proof, NO_OUTPUT);
  run.branchedFrom = from.checking?.file ?? from.branchedFrom;
  const steps = rewind ? from.steps.slice(0, rewind.step - 1) : from.steps;
  const { parts, follows, isPrivate, readsReadersOwn } = from;
  const reasoning = new Map([...from.reasoning].filter(([n]) => n <= steps.length));
  return begin(Object.assign(run, { rewind, steps, reasoning, parts, follows, isPrivate, readsReadersOwn }));
}

/** A question that outlasted its run's attempt, as through a reload, is answered by resuming. */
export function answer(run: Run, text: string) {
  const step = run.question?.step as number;
  if (run.giveAnswer) run.giveAnswer(text);
  else withModel(run.draft, () => run.wear({ answer: { step, text } }));
}

export const accept = (run: Run, held: Step) => withModel(run.draft, () => run.wear({ accept: held }));

export function goOn(run: Run) {
  const [spent, { draft }] = [budgetToDouble(run), run];
  if (spent && draft.isOpen()) {
    const doubled = 2 * (draft.settings.budget[spent] || 5);
    draft.settings.setBudget({ [spent]: Math.min(doubled, draft.sheet.budget.ranges[spent][1]) });
  }
  return run.kind === "own" ? run.wear() : branch(run);
}

export const rewind = (run: Run, step: number, reply?: string) =>
  withModel(run.draft, () => branch(run, { step, reply }));

export function stopped(run: Run) {
  run.stop();
  return until(() => !run.attempt);
}

/** A slip is often seen at the next question, while the run still goes on. */
export async function changeAnswer(run: Run, step: number) {
  await stopped(run);
  rewind(run, step);
}

export const fileStem = ({ start, fingerprint }: Proof) =>
  `${start.card.id.replace(/[^\w-]+/g, "_").slice(0, 60)}-${fingerprint.slice(0, 8)}`;
