/** The docs' only script. It runs before they are drawn, so that they never flash in the other theme. */

import { followTheme, toggleTheme } from "./theme";

followTheme();
addEventListener("DOMContentLoaded", () => {
  const button = document.querySelector(".theme") as HTMLElement;
  Object.assign(button, { hidden: false, onclick: toggleTheme });
});
