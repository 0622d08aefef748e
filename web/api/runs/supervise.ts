/** What running and replaying share: a guest's time is kept, and its record collected. */

import { isWebKit } from "../browser";
import { problemOf, WearerError } from "../errors";
import type { Ending, Outcome, WearEvent } from "../shapes";
import type { Result, WearOptions } from "../types";
import { requireFeatures } from "../worker/runtime";
import { filesByName } from "./saved-files";
import type { Transcript } from "./transcript";
import { warningsOf } from "./warnings";
import { Watchdog } from "./watchdog";

type Supervised = Pick<WearOptions, "signal" | "onEvent" | "approve">;

// JavaScriptCore ends a worker only when it next leaves WebAssembly. No page can see whether it has.
const LINGERS =
  "This browser cannot end a hermit that is stuck in a loop. It can reach nothing now, but may keep a processor busy until you quit the browser.";

/** `failure` is set where Python gave no ending. */
export async function supervise(
  transcript: Transcript,
  { signal: stop, approve }: Supervised,
  work: (supervised: Supervised) => Promise<Ending>,
): Promise<{ result: Result; failure?: WearerError }> {
  const overrun = new AbortController();
  const watchdog = new Watchdog((reason) => overrun.abort(reason));
  const supervised: Supervised = {
    onEvent(event: WearEvent) {
      watchdog.notice(event);
      transcript.add(event);
    },
    approve:
      approve &&
      ((question) => {
        watchdog.halt(); // a query counts as the hermit's time, but a person's thinking about it does not
        return approve(question);
      }),
  };
  const resulting = (
    { status, exit_code, error, held, question }: Outcome,
    warnings: string[],
    data: unknown = null,
  ): Result => ({
    status,
    exit_code,
    error,
    ...(held && { held }),
    ...(question && { question }),
    warnings,
    ...transcript.output,
    data,
    files: filesByName(transcript.files.values()),
    proof: transcript.proof,
  });
  try {
    requireFeatures();
    supervised.signal = stop ? AbortSignal.any([stop, overrun.signal]) : overrun.signal;
    const ending = await work(supervised);
    if (transcript.proof)
      Object.assign(transcript.proof, { end: ending.end, fingerprint: ending.fingerprint });
    return { result: resulting(ending, ending.warnings, ending.data) };
  } catch (failure) {
    if (!(failure instanceof WearerError)) throw failure;
    if (supervised.signal?.aborted && watchdog.computing && isWebKit())
      transcript.add({ type: "notice", message: LINGERS });
    const warnings = await warningsOf(transcript.proof?.steps ?? [], transcript.givenWarnings);
    return {
      result: resulting({ status: failure.status, exit_code: null, error: problemOf(failure) }, warnings),
      failure,
    };
  } finally {
    watchdog.halt();
    transcript.flush();
  }
}
