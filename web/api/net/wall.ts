/** A hidden frame whose Content-Security-Policy lets it, and any worker born in it, reach only some origins. */

import { WALL_SOURCE } from "../shapes";

export const canWall = (origin: string) => new RegExp(WALL_SOURCE).test(origin);

export type Wall = Awaited<ReturnType<typeof raiseWall>>;

export async function raiseWall(origins: string[]) {
  // They go into markup and into a policy.
  if (!origins.length || !origins.every(canWall)) throw new Error("Not a list of origins.");
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, title: "Network wall" });
  // A worker that was loaded by its address would have no wall.
  frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="worker-src blob:; connect-src blob: ${origins.join(" ")}"><meta name="referrer" content="no-referrer">`;
  await new Promise((resolve) => {
    // Some browsers first load an empty document, which has no policy.
    frame.onload = () => frame.contentDocument?.querySelector("meta") && resolve(undefined);
    document.documentElement.append(frame);
  });
  return { inside: frame.contentWindow as Window & typeof globalThis, remove: () => frame.remove() };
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
