/** The widget's frame. Its embedder fills the form and nothing else, as a link does. */

import "./wearer-frame";
import { redraws } from "../page/ui/changes";
import { applyTheme } from "../theme";
import { restAfter } from "../wearer";
import { listen, tell } from "./embedder";
import { open } from "./opening";
import { report } from "./reports";

const IDLE_SECONDS = 3;

restAfter(IDLE_SECONDS);
redraws.add(report);
listen(({ settings, base }) => open(settings ?? {}, String(base)), applyTheme);
new ResizeObserver(() =>
  tell({ type: "height", pixels: Math.ceil(document.body.getBoundingClientRect().height) }),
).observe(document.body);
