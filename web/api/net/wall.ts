/** A hidden frame whose Content-Security-Policy lets it, and any worker born in it, reach only some origins. */

import { isWebKit } from "../browser";
import { WALL_SOURCE } from "../shapes";

export const canWall = (origin: string) => new RegExp(WALL_SOURCE).test(origin);

export type Wall = Awaited<ReturnType<typeof raiseWall>>;

const hiddenFrame = () =>
  Object.assign(document.createElement("iframe"), { hidden: true, title: "Network wall" });

/**
 * Under a service worker, WebKit drops a redirected request's headers, and a key with them. No service worker
 * controls a frame's first, empty document there, or a wall inside it. Hidden and lazy, it never loads another.
 */
function outsideServiceWorker() {
  if (!(isWebKit() && navigator.serviceWorker?.controller)) return undefined;
  const frame = Object.assign(hiddenFrame(), { loading: "lazy", src: new URL("unused", location.origin) });
  document.documentElement.append(frame);
  return frame;
}

export async function raiseWall(origins: string[]) {
  // They go into markup and into a policy.
  if (!origins.length || !origins.every(canWall)) throw new Error("Not a list of origins.");
  const [frame, outer] = [hiddenFrame(), outsideServiceWorker()];
  // A worker that was loaded by its address would have no wall.
  frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="worker-src blob:; connect-src blob: ${origins.join(" ")}"><meta name="referrer" content="no-referrer">`;
  await new Promise((resolve) => {
    // Some browsers first load an empty document, which has no policy.
    frame.onload = () => frame.contentDocument?.querySelector("meta") && resolve(undefined);
    (outer?.contentDocument ?? document).documentElement.append(frame);
  });
  const inside = frame.contentWindow as Window & typeof globalThis;
  return { inside, remove: () => (outer ?? frame).remove() };
}

/** The walls of one operation, whose requests mostly need the same one. */
export class Walls {
  private readonly raised = new Map<string, Promise<Wall>>();

  async fetchWithin(origins: string[]): Promise<typeof fetch> {
    const wall = this.raised.get(origins.join()) ?? raiseWall(origins);
    this.raised.set(origins.join(), wall);
    const { inside } = await wall;
    return inside.fetch.bind(inside);
  }

  remove() {
    for (const wall of this.raised.values()) wall.then(({ remove }) => remove());
  }
}
