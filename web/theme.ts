/** Light or dark, for the page, the widget and the docs. */

import { setting } from "./api/settings";

const chosen = setting("theme", "");

export function applyTheme(theme = chosen.get()) {
  document.documentElement.dataset.theme = theme;
}

/** The choice may be changed in another tab, or in the docs while this page waits behind Back. */
export function followTheme() {
  applyTheme();
  for (const type of ["storage", "pageshow"]) addEventListener(type, () => applyTheme());
}

export function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (document.documentElement.dataset.theme || system) === "dark" ? "light" : "dark";
  chosen.set(next === system ? "" : next);
  applyTheme();
}
