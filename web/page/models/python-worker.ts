/** Runs the wearer's own Python. Each call at once has a worker, and one is kept for the next call. */

import type { BrainFault, FromBrain, ToBrain } from "../../../worker/messages";
import { packageIndex, pythonLibrary, pythonRuntime, runtimeFile } from "../../wearer";

type Outcome = Exclude<FromBrain, { crashed: string }>;

class BrainWorker {
  private readonly worker: Worker;
  private readonly urls: { script: string; lifeline: string };

  constructor(
    script: Blob,
    readonly source: string,
  ) {
    this.urls = { script: URL.createObjectURL(script), lifeline: URL.createObjectURL(new Blob()) };
    this.worker = new Worker(this.urls.script, { type: "module" });
  }

  async load(signal?: AbortSignal) {
    const [{ python }, library] = await Promise.all([pythonRuntime(), pythonLibrary()]);
    const { source, urls } = this;
    const index = String(packageIndex.get());
    return this.send({ boot: { python, library }, lifeline: urls.lifeline, source, index }, signal);
  }

  send(message: ToBrain, signal?: AbortSignal) {
    const settled = new AbortController();
    return new Promise<Outcome>((resolve, reject) => {
      const crash = (why: string) => reject(new Error(`Its Python crashed (${why.slice(0, 200)})`));
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => reject(signal.reason), { signal: settled.signal });
      this.worker.onerror = (event) => crash(event.message || "the browser would not start a worker");
      this.worker.onmessage = ({ data }: MessageEvent<FromBrain>) =>
        "crashed" in data ? crash(data.crashed) : resolve(data);
      this.worker.postMessage(message);
    }).finally(() => settled.abort());
  }

  end() {
    for (const url of Object.values(this.urls)) URL.revokeObjectURL(url);
    this.worker.terminate();
  }
}

let idle: BrainWorker | undefined;

export function rest() {
  idle?.end();
  idle = undefined;
}

/** The reply, or what is wrong with the file. Aborting ends the worker, whatever it is doing. */
export async function ask(
  source: string,
  prompt: string,
  signal?: AbortSignal,
): Promise<string | BrainFault> {
  if (idle?.source !== source) rest();
  const loaded = idle;
  idle = undefined;
  const worker = loaded ?? new BrainWorker(await runtimeFile("brain", "text/javascript"), source);
  try {
    const loading = loaded ? {} : await worker.load(signal);
    if ("failure" in loading) return loading;
    const outcome = await worker.send({ prompt }, signal);
    rest();
    idle = worker;
    return "failure" in outcome ? outcome : String(outcome.text);
  } finally {
    if (idle !== worker) worker.end();
  }
}
