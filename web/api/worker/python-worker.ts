/** One worker with Python in it. */

import type { Answer, Boot, FromWorker, ToWorker } from "../../../worker/messages";
import { WearerError } from "../errors";
import { raiseWall } from "../net/wall";
import type { Need, OperationError, WearEvent } from "../shapes";
import { keepStarted } from "../storage/started";
import { library, runtime, takeBytes, workerScript } from "./runtime";

export type Reply<T> = { value: T } | { error: OperationError };
type Met = { attachment?: Blob };
export type Meet = (need: Need) => Promise<Met>;

const asAnswer = ({ attachment, ...fields }: Met): Answer => ({ json: JSON.stringify(fields), attachment });

const BOOT_SECONDS = 120;
let snapshotWorks = true;

export class PythonWorker {
  onEvent?: (event: WearEvent) => void;
  readonly ready: Promise<void>;
  readonly born = performance.now();
  ended = false;
  private lifeline = "";
  private crash?: WearerError;
  private end?: () => void;
  private send?: (message: ToWorker) => void;
  private waiting?: { resolve(reply: object): void; reject(error: unknown): void; meet?: Meet };

  /** `wall` is the one origin that it may reach. Without one, Python sends nothing from here. */
  constructor(readonly wall?: string) {
    this.ready = this.boot();
    this.ready.catch(() => this.kill());
  }

  async call<T>(operation: string, given: object, meet: Meet, expected?: [Need, Met]) {
    const json = JSON.stringify(given);
    const foreseen = expected && { need: JSON.stringify(expected[0]), answer: asAnswer(expected[1]) };
    await this.ready;
    return (await this.request({ operation, json, foreseen }, meet)) as Reply<T>;
  }

  /** Without cross-origin isolation, this is the only way to interrupt a guest. */
  kill() {
    this.ended = true;
    this.end?.();
  }

  private async boot() {
    // The worker reads its script while the rest arrives.
    const [{ python, snapshot }] = await Promise.all([runtime(), this.spawn()]);
    if (snapshot && snapshotWorks) {
      try {
        return await this.start({ python, snapshot: takeBytes(snapshot) });
      } catch (error) {
        console.warn("Python's snapshot did not boot, so it boots the plain way.", error);
        snapshotWorks = false;
        await this.spawn();
      }
    }
    await this.start({ python, library: await library() });
  }

  private async spawn() {
    this.end?.();
    // A blob: worker inherits the policy of the document that makes it. One loaded by URL would not.
    const script = await workerScript();
    const frame = this.wall ? await raiseWall([this.wall]) : undefined;
    if (this.ended) return frame?.remove();
    const { URL, Worker } = frame?.inside ?? window;
    const url = URL.createObjectURL(script);
    const worker = new Worker(url, { type: "module" });
    const lifeline = URL.createObjectURL(new Blob());
    this.lifeline = lifeline;
    this.crash = undefined;
    this.send = (message) => {
      const bytes = "boot" in message && message.boot.snapshot;
      worker.postMessage(message, bytes instanceof ArrayBuffer ? [bytes] : []);
    };
    this.end = () => {
      worker.onmessage = null;
      for (const each of [url, lifeline]) URL.revokeObjectURL(each);
      worker.terminate();
      frame?.remove();
    };
    worker.onmessage = ({ data }) => this.receive(data);
    worker.onerror = (event) => this.crashed(event.message || "the browser would not start a worker");
    worker.onmessageerror = () => this.crashed("a message was lost");
  }

  private async start(boot: Boot) {
    if (this.ended) return;
    const timer = setTimeout(() => this.ended || this.crashed("it took too long"), BOOT_SECONDS * 1000);
    try {
      await this.request({ boot, lifeline: this.lifeline, wall: this.wall ?? "" });
    } catch (error) {
      const message = `Python could not start (${(error as Error).cause}). Reload the page to try again.`;
      throw new WearerError("runtime_failed", message);
    } finally {
      clearTimeout(timer);
    }
  }

  private request(message: ToWorker, meet?: Meet): Promise<object> {
    return new Promise((resolve, reject) => {
      if (this.crash) return reject(this.crash);
      this.waiting = { resolve, reject, meet };
      this.send?.(message);
    });
  }

  private receive(message: FromWorker) {
    if (typeof message === "string") this.onEvent?.({ type: "output", stream: "stdout", text: message });
    else if ("stream" in message) this.onEvent?.({ type: "output", ...message });
    else if ("event" in message) this.onEvent?.(JSON.parse(message.event));
    else if ("need" in message)
      this.answer(message.need).then((answer) => this.send?.({ answer }), this.waiting?.reject);
    else if ("reply" in message) this.waiting?.resolve(message.reply);
    else if ("image" in message) keepStarted(message.key, message.image);
    else this.crashed(message.crashed);
  }

  private async answer(need: Need): Promise<Answer> {
    if (need.kind === "library") return { json: "{}", library: await library() };
    return asAnswer((await this.waiting?.meet?.(need)) ?? {});
  }

  private crashed(details: string) {
    console.error(details);
    const cause = details.trim().split("\n").pop()?.slice(0, 200);
    const message = `The worker crashed (${cause}). A new one will be started when you try again.`;
    this.crash = Object.assign(new WearerError("crashed", message, "failed"), { cause });
    this.waiting?.reject(this.crash);
  }
}
