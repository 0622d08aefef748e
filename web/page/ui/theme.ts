import { setting } from "../../wearer";

const chosen = setting("theme", "");

export function applyTheme(theme = chosen.get()) {
  document.documentElement.dataset.theme = theme;
}

export function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (document.documentElement.dataset.theme || system) === "dark" ? "light" : "dark";
  chosen.set(next === system ? "" : next);
  applyTheme();
}
