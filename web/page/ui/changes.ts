/** State lives in plain objects. Whoever changes it says so here, and every part draws again. */

const BUSY_REDRAW_MS = 80;
export const redraws = new Set<() => void>();
let timer: number | undefined;

export function changed() {
  clearTimeout(timer);
  timer = undefined;
  for (const redraw of redraws) redraw();
}

/** Waits for the change that makes `holds` true. */
export function until(holds: () => boolean) {
  return new Promise<void>((resolve) => {
    const look = () => holds() && redraws.delete(look) && resolve();
    redraws.add(look);
    look();
  });
}

/** For a stream of changes, such as a run's events. */
export function changedSoon(withinMs = BUSY_REDRAW_MS) {
  timer ??= setTimeout(changed, withinMs);
}
