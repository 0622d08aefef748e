import { unlessAborted } from "../errors";
import { notebook } from "../notes/index";
import { RunWriter } from "../storage/run-writer";
import type { Result, WearOptions } from "../types";
import { performRun, resumedProof } from "./perform-run";
import { prepared } from "./prepare";
import { supervise } from "./supervise";
import { Transcript } from "./transcript";

/** Verifies a hermit and runs it. Resolves for every outcome, and rejects only on a wrong call. */
export async function wear(asked: WearOptions): Promise<Result> {
  if (typeof asked !== "object" || !asked) throw new TypeError("wear() takes one object of options.");
  let shell: Blob | undefined;
  const transcript: Transcript = new Transcript((event) => {
    if (event.type === "start" && transcript.proof)
      writer?.begin(transcript.proof, transcript.privateNotes, event, shell);
    if (event.type === "step") writer?.stepAdded();
    asked.onEvent?.(event);
  });
  const writer = asked.keep === false ? undefined : new RunWriter(asked, (event) => transcript.add(event));
  const onShell = (bytes: Blob) => {
    shell = bytes;
  };
  const files = () => [...transcript.files.values()];
  const ask: WearOptions["ask"] = async (question, more) => {
    await writer?.asking(question, { ...transcript.output, files: files() });
    return more.signal?.aborted ? null : (asked.ask?.(question, more) ?? null);
  };
  const { result } = await supervise(transcript, asked, async (supervised) => {
    const signal = supervised.signal as AbortSignal;
    await unlessAborted(prepared(), signal);
    const hasNotes = asked.notes != null && asked.notes.length !== 0;
    const notes = hasNotes
      ? await unlessAborted((await notebook()).goingWith({ ...asked, signal }), signal)
      : undefined;
    return performRun("run", {
      ...asked,
      ...supervised,
      notes,
      ask,
      onShell,
      logName: writer && (() => writer.logName()),
    });
  });
  await writer?.finish(result, files());
  // A run that could not go on is still the run that it was.
  return { ...result, proof: result.proof ?? (result.status === "refused" ? null : resumedProof(asked)) };
}
