/** Has Python turn a document into text, in a worker that is ended if it takes too long. */

import { WearerError } from "./errors";
import { describeFiles } from "./files";
import { perform } from "./perform";
import type { TaskDocument, Watching, WearOptions } from "./types";

/** Enough for a long PDF on a slow device. A person can cancel sooner. */
const SECONDS = 600;

const nameOf = (blob: Blob) => (blob instanceof File && blob.name) || "document";

function tooSlow(name: string, seconds: number) {
  const next = "Save the part that you need as a smaller file, or paste its text.";
  return new WearerError("slow_document", `“${name}” was still not read after ${seconds} seconds. ${next}`);
}

/** Rejects with a WearerError if the document is refused. */
export async function readDocument(
  blob: Blob,
  { signal, onEvent, seconds = SECONDS }: Watching & { seconds?: number } = {},
): Promise<TaskDocument> {
  if (!(blob instanceof Blob)) throw new TypeError("readDocument() takes a File or a Blob.");
  if (!(seconds > 0 && seconds <= 86_400))
    throw new TypeError("`seconds` must be over 0, and at most a day.");
  const file = blob instanceof File && blob.name ? blob : new File([blob], nameOf(blob));
  const overrun = new AbortController();
  let timer: number | undefined;
  const startTimer = () => {
    clearTimeout(timer);
    timer = setTimeout(() => overrun.abort(tooSlow(file.name, seconds)), seconds * 1000);
  };
  startTimer();
  try {
    return await perform(
      "read_document",
      { files: describeFiles([file]) },
      {
        grants: { query: [file] },
        signal: signal ? AbortSignal.any([signal, overrun.signal]) : overrun.signal,
        onEvent(event) {
          startTimer(); // a slow download is no fault of the document
          onEvent?.(event);
        },
      },
    );
  } finally {
    clearTimeout(timer);
  }
}

/** A run's task as text, with a document's warnings, which are also sent as notices. */
export async function taskText({ task, signal, onEvent }: WearOptions) {
  if (!(task instanceof Blob)) return { task };
  const { text, warnings } = await readDocument(task, { signal, onEvent });
  for (const message of warnings) onEvent?.({ type: "notice", message });
  return { task: text, warnings, documents: [{ name: nameOf(task), text }] };
}

/** With each file read as a document. Whatever else they hold is Python's to judge. */
export async function readInputs({ inputs, signal, onEvent }: WearOptions) {
  async function read(value: unknown): Promise<unknown> {
    if (Array.isArray(value)) {
      const each = [];
      for (const item of value) each.push(await read(item));
      return each;
    }
    // JSON would make null of it, which is "not given".
    if (typeof value === "number" && !Number.isFinite(value)) return String(value);
    if (!(value instanceof Blob)) return value;
    const { text, warnings } = await readDocument(value, { signal, onEvent });
    for (const message of warnings) onEvent?.({ type: "notice", message });
    return { name: nameOf(value), text, warnings };
  }
  if (typeof inputs !== "object" || !inputs || Array.isArray(inputs)) return inputs;
  return Object.fromEntries((await read(Object.entries(inputs))) as [string, unknown][]);
}
