/** The browser's own model, through the Prompt API. */

import type { BrainFunction } from "../../wearer";

type Availability = "unavailable" | "downloadable" | "downloading" | "available";

interface Session extends Partial<EventTarget> {
  prompt(text: string, options: { signal?: AbortSignal }): Promise<string>;
  destroy(): void;
}

declare const LanguageModel: {
  availability?(): Promise<Availability>;
  create(options: { signal?: AbortSignal; monitor?(progress: EventTarget): void }): Promise<Session>;
};

const CURE = "Give the hermit less to do at once, or choose a larger model";
const OVERFLOW_EVENTS = ["contextoverflow", "quotaoverflow"]; // the second is its earlier name
let availability: Availability = "unavailable";

/** The API can exist on a device that cannot run the model. */
export async function checkBuiltIn() {
  try {
    availability = (await LanguageModel.availability?.()) ?? "downloadable";
  } catch {
    availability = "unavailable"; // there is no such API, or this frame may not use it
  }
}

export const hasBuiltInModel = () => availability !== "unavailable";
export const builtInNeedsDownload = () => availability.startsWith("download");

function explained(error: Error): never {
  if (error.name !== "QuotaExceededError") throw error;
  throw new Error(`This prompt is longer than the browser's model can hold. ${CURE}`);
}

/** Must follow a click: the browser may have to download its model. `onProgress` gets a fraction. */
export async function loadBuiltIn(onProgress: (fraction: number) => void): Promise<BrainFunction> {
  await checkBuiltIn();
  if (!hasBuiltInModel())
    throw new Error(
      "This browser has no built-in model that it can run on this device. Choose another model.",
    );
  const monitor = (progress: EventTarget) =>
    progress.addEventListener("downloadprogress", (event) => onProgress((event as ProgressEvent).loaded));
  (await LanguageModel.create({ monitor })).destroy();
  const brain: BrainFunction = async (_, { prompt, signal }) => {
    const session = await LanguageModel.create({ signal });
    let warning: string | undefined;
    for (const name of OVERFLOW_EVENTS) {
      session.addEventListener?.(name, () => {
        warning = `The browser's model ran out of context, and may have dropped part of this prompt. ${CURE}`;
      });
    }
    const text = await session
      .prompt(prompt, { signal })
      .catch(explained)
      .finally(() => session.destroy());
    return { text, warning, prompt_cut: Boolean(warning) };
  };
  return Object.assign(brain, { label: "the browser's built-in model" });
}
