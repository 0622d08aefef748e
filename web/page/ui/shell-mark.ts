/** Draws a shell from a hash. Other bytes give another shell, which the eye notices sooner than hex. */

import { html, svg } from "lit";

const CHAMBERS = 26;

export function shellMark(hash: string) {
  const byte = (n: number) => Number.parseInt(hash.slice((n % 32) * 2, (n % 32) * 2 + 2), 16) / 255;
  const hue = byte(0) * 360;
  const growth = 1.075 + byte(1) * 0.02;
  const turn = byte(2) * 6.28;
  const chambers = Array.from({ length: CHAMBERS }, (_, n) => {
    const reach = 21 * growth ** (n + 1 - CHAMBERS);
    const angle = turn + n * 0.42;
    const point = (radius: number, at: number) => `${radius * Math.cos(at)} ${radius * Math.sin(at)}`;
    const outer = reach * 1.42;
    const outline = `M0 0L${point(outer / growth, angle)}Q${point(outer * 1.06, angle + 0.21)} ${point(outer, angle + 0.42)}Z`;
    const fill = `hsl(${hue + byte(3) * n * 2.5} ${45 + byte(n + 4) * 25}% ${n % 2 ? 74 : 44 + byte(n + 5) * 16}%)`;
    return svg`<path d=${outline} fill=${fill}></path>`;
  });
  // The widest chamber pulls the shape to one side, so the view follows it.
  const [x, y] = [Math.cos, Math.sin].map((wave) => 7.5 * wave(turn + CHAMBERS * 0.42 - 0.9) - 25);
  return html`<svg class="mark" viewBox="${x} ${y} 50 50" aria-hidden="true">${chambers.reverse()}</svg>`;
}
