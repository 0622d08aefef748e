import { perform } from "../perform";
import { database, type RunRecord } from "../storage/database";
import { readRun } from "../storage/history";
import { saveReading } from "../storage/run-store";
import { partsAt, spansOf } from "../storage/spans";
import type { KeptRun, Step } from "../types";
import { prepared } from "./prepare";
import { filesByName } from "./saved-files";
import { UNREAD, warningsOf } from "./warnings";

/** What a record lacks, as one of an earlier release does, Python reads once. Without Python the run still opens. */
async function completed({ id, head, start, terms, ...held }: RunRecord, steps: Step[]) {
  let { spans, warnings } = held;
  if (spans && warnings && !warnings.includes(UNREAD)) return { spans, warnings };
  await prepared(); // or a second worker would start
  spans ??= await perform("parts", { start }, {}).then(
    (parts) => spansOf(start, parts),
    () => undefined,
  );
  warnings = await warningsOf(steps, terms.warnings);
  if (spans && !warnings.includes(UNREAD))
    await saveReading(await database(), { id, head, spans, warnings }).catch(() => {});
  return { spans, warnings };
}

export async function openRun(id: string): Promise<KeptRun | undefined> {
  const kept = await readRun(id);
  if (!kept) return undefined;
  const { spans, warnings } = await completed(kept.record, kept.run.proof.steps);
  return {
    ...kept.run,
    files: filesByName(kept.run.saved),
    parts: partsAt(kept.record.start, spans),
    warnings,
  };
}
