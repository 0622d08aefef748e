/** Keeps things where the reader is looking. A widget's frame is as tall as its content, and its page scrolls. */

const isWidget = () => Boolean(document.querySelector("wearer-frame"));
const HEADER = 64; // many sites pin one to the top of the screen
const LEAST_ROOM = 320;

/** A frame grows a moment after its content, and only then can its page scroll that far. */
export function bringIntoSight(element?: Element | null) {
  element?.scrollIntoView({ block: "nearest" });
  if (isWidget() && document.body.offsetHeight > innerHeight + 1)
    addEventListener("resize", () => bringIntoSight(element), { once: true });
}

/** Even a frame on another origin is told this much. */
function partOnScreen() {
  return new Promise<DOMRectReadOnly>((resolve) => {
    const observer = new IntersectionObserver(([{ intersectionRect }]) => {
      observer.disconnect();
      resolve(intersectionRect);
    });
    observer.observe(document.documentElement);
  });
}

/** A browser would centre it in the whole frame, which may be several screens tall. */
async function placeOnScreen(dialog: HTMLDialogElement) {
  const seen = await partOnScreen();
  const top = Math.max(0, Math.min(seen.top && seen.top + HEADER, seen.bottom - LEAST_ROOM));
  const room = Math.min(Math.max(seen.bottom - top, LEAST_ROOM), innerHeight);
  Object.assign(dialog.style, {
    insetBlock: `${top}px calc(100% - ${top + room}px)`,
    maxHeight: `calc(${room}px - 1.5rem)`,
  });
}

export async function showDialog(dialog: HTMLDialogElement | null) {
  if (dialog && isWidget()) await placeOnScreen(dialog);
  if (!dialog?.isConnected) return;
  dialog.showModal();
  dialog.scrollTop = 0; // the focus may have gone to a button at its end
  bringIntoSight(dialog);
}
