/** Has Python turn a document into text, in a worker that is ended if it takes too long. */

import { WearerError } from "./errors";
import { describeFiles } from "./files";
import { perform } from "./perform";
import type { TaskDocument, Watching, WearOptions } from "./types";

/** Enough for a long PDF on a slow device. A person can cancel sooner. */
const SECONDS = 600;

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
  const file = blob instanceof File && blob.name ? blob : new File([blob], "document");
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
  return { task: text, warnings };
}
