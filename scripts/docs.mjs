/** Renders docs/*.md into the site, as pages that can be read without a script. */

import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { sectionsOf } from "./sections.mjs";
import { filled } from "./template.mjs";

const markdown = new MarkdownIt();
const escaped = markdown.utils.escapeHtml;
const pageOf = (link) => link.replace(/^([\w-]+)\.md(?=#|$)/, "$1.html");
const textOf = ({ children }) => children.map(({ content }) => content).join("");

/** As GitHub makes them, so that one link works in both places. */
function anchorFor(heading, taken) {
  const stem = heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");
  let anchor = stem;
  for (let n = 1; taken.has(anchor); n++) anchor = `${stem}-${n}`;
  taken.add(anchor);
  return anchor;
}

/** A widget needs a script, so here it is a link that opens its hermit. */
function hermitLink(block) {
  const fields = Object.fromEntries(
    [...block.matchAll(/^(card|task): (.+)$/gm)].map((line) => line.slice(1)),
  );
  const href = `../index.html?${new URLSearchParams(fields)}`;
  return `<p class="note"><a href="${escaped(href)}">Try ${escaped(fields.card)}</a> ${escaped(fields.task ?? "")}</p>`;
}

// What scrolls sideways must be within reach of the keyboard.
Object.assign(markdown.renderer.rules, {
  table_open: () => '<div class="table" tabindex="0"><table>',
  table_close: () => "</table></div>",
  fence: (tokens, n) =>
    tokens[n].info === "hermit"
      ? hermitLink(tokens[n].content)
      : `<pre tabindex="0"><code>${escaped(tokens[n].content)}</code></pre>`,
});

function readPage(name) {
  const tokens = markdown.parse(readFileSync(join("docs", name), "utf8"), {});
  const [anchors, images] = [new Set(), []];
  for (const [n, token] of tokens.entries()) {
    if (token.type === "heading_open") token.attrSet("id", anchorFor(textOf(tokens[n + 1]), anchors));
    // The page's policy allows no inline style.
    if (token.attrGet("style")) token.attrs = [["class", token.attrGet("style").replace(":", "-")]];
    for (const child of token.children ?? []) {
      if (child.type === "link_open") child.attrSet("href", pageOf(child.attrGet("href")));
      if (child.type === "image") images.push(child.attrGet("src"));
    }
  }
  const title = textOf(tokens.find(({ type }) => type === "inline"));
  const sections = sectionsOf(tokens, title, `docs/${pageOf(name)}`);
  return { title, images, sections, body: markdown.renderer.render(tokens, markdown.options, {}) };
}

/** Each item of the nav in mkdocs.yml is a page, or a section's name and its pages. */
function navFor(current, pages) {
  const items = readFileSync("mkdocs.yml", "utf8")
    .match(/^nav:\s*\n((?:[ \t].*\s*?\n)+)/m)[1]
    .split(/^ {2}- /m)
    .slice(1);
  const link = (name) => {
    if (!pages.has(name)) throw new Error(`mkdocs.yml lists ${name}, which is not in docs/.`);
    const here = name === current ? ' aria-current="page"' : "";
    return `<li><a href="${pageOf(name)}"${here}>${escaped(pages.get(name).title)}</a></li>`;
  };
  const section = (item) => {
    const name = item.match(/^(.+?):/)?.[1];
    return `${name ? `<h2>${escaped(name)}</h2>` : ""}<ul>${item
      .match(/[\w-]+\.md/g)
      .map(link)
      .join("")}</ul>`;
  };
  return items.map(section).join("");
}

/** `style` and `script` are paths in the site. The guide hermit gets the same pages, as text. */
export function writeDocs(site, style, script) {
  const out = join(site, "docs");
  mkdirSync(out, { recursive: true });
  const names = readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .sort();
  const pages = new Map(names.map((name) => [name, readPage(name)]));
  const template = readFileSync("web/docs.html", "utf8");
  for (const [name, { title, images, body }] of pages) {
    const slots = { title: escaped(title), style, script, body, nav: navFor(name, pages) };
    writeFileSync(join(out, pageOf(name)), filled(template, slots));
    for (const image of images) copyFileSync(join("docs", image), join(out, image));
  }
  const sections = [...pages.values()].flatMap((page) => page.sections);
  writeFileSync("hermits/guide/sections.json", JSON.stringify(sections, null, 1));
}
