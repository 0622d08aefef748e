/** A saved picture as an address that is safe in an <img>, and also when opened in a tab of its own. */

import type { SavedFile } from "../../wearer";

const HEAD = 8192; // characters of base64, in which an SVG's root is looked for
const USUAL = [640, 400];
const PIXELS: Record<string, number> = {
  "": 1,
  px: 1,
  pt: 4 / 3,
  pc: 16,
  em: 16,
  in: 96,
  cm: 37.8,
  mm: 3.78,
};

function sizeOf({ base64 }: SavedFile) {
  const root = /<svg\s[^>]*/.exec(atob(base64.slice(0, HEAD)))?.[0] ?? "";
  const attribute = (name: string) =>
    new RegExp(`\\s${name}\\s*=\\s*["']([^"']*)`).exec(root)?.[1].trim() ?? "";
  const length = (text: string) => Number.parseFloat(text) * PIXELS[text.replace(/^[\d.]+/, "")];
  const stated = [length(attribute("width")), length(attribute("height"))];
  const [, , width, height] = attribute("viewBox")
    .split(/[\s,]+/)
    .map(Number);
  const boxed = [USUAL[0], (USUAL[0] * height) / width];
  return [stated, boxed].find((size) => size.every((side) => side > 0 && side < Infinity)) ?? USUAL;
}

/**
 * In a tab, an SVG is a document, which runs scripts and makes requests. So the hermit's is only ever an image
 * inside one of ours, where browsers allow it neither.
 */
function wrapped(file: SavedFile) {
  const [width, height] = sizeOf(file);
  const size = `width="${width}" height="${height}"`;
  return btoa(
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}"><image ${size} href="data:image/svg+xml;base64,${file.base64}"/></svg>`,
  );
}

const addresses = new WeakMap<SavedFile, string>();

export const isPicture = ({ type }: SavedFile) => type.startsWith("image/");

export function pictureOf(file: SavedFile, alt: string) {
  const src =
    addresses.get(file) ??
    `data:${file.type};base64,${file.type === "image/svg+xml" ? wrapped(file) : file.base64}`;
  addresses.set(file, src);
  return Object.assign(document.createElement("img"), { src, alt, className: "picture" });
}
