/** Markdown as DOM nodes. No HTML is ever parsed, and nothing in the result can cause a request. */

import MarkdownIt, { type Token } from "markdown-it";
import { type SavedFile, SITE } from "../../wearer";
import { keepingCharacters } from "./markdown-rules";
import { placeFiles, saveButton } from "./saved-files";

const SHORT_CELL = 28;
const MOST_LISTED = 1000;
// A hermit cannot know this site's address. These pages run no script, and the form allows no query or other folder.
const DOCS_PAGE = /^docs\/[\w-]+\.html(#[\w%-]+)?$/;

const parser = new MarkdownIt({ html: false, breaks: true }).disable("image").use(keepingCharacters);

/** The links that lead to no page, each with its target, which may be a saved file. */
type Unplaced = Map<Element, string>;

function element(token: Token, unplaced: Unplaced): HTMLElement {
  // The page has its own headings above these.
  const node = document.createElement(
    token.tag.replace(/^h(\d)$/, (_, level) => `h${Math.min(6, +level + 2)}`),
  );
  const written = String(token.attrGet("href"));
  const href = DOCS_PAGE.test(written) ? SITE + written : written;
  if (/^https?:\/\//i.test(href)) {
    Object.assign(node, { href, title: href, target: "_blank", rel: "noopener noreferrer nofollow" });
  } else if (token.tag === "a") unplaced.set(node, parser.normalizeLinkText(written));
  // Each item keeps the number that it was written with.
  if (token.tag === "li" && token.info) node.setAttribute("value", token.info);
  if (token.attrGet("style"))
    node.className = String(token.attrGet("style")).replace("text-align:", "align-");
  if (token.tag === "table") node.tabIndex = 0; // it may scroll
  return node;
}

function leaf(token: Token, unplaced: Unplaced): Node | string {
  if (token.children) return nodes(token.children, unplaced);
  if (!token.tag) return token.content;
  // What follows a fence is hidden only if it names a language.
  const opening =
    token.type === "fence" && /^\s*[^\w\s{]/.test(token.info) ? `${token.markup}${token.info}\n` : "";
  const node = Object.assign(document.createElement(token.tag), { textContent: opening + token.content });
  if (!token.block || token.tag !== "code") return node;
  const block = document.createElement("pre");
  block.append(node);
  return block;
}

function nodes(tokens: Token[], unplaced: Unplaced): DocumentFragment {
  const root = document.createDocumentFragment();
  const open: ParentNode[] = [root];
  for (const token of tokens.filter((each) => !each.hidden)) {
    const parent = open[open.length - 1];
    if (token.nesting === 1) open.push(parent.appendChild(element(token, unplaced)));
    else if (token.nesting === -1) open.pop();
    else parent.append(leaf(token, unplaced));
  }
  return root;
}

function wordsOf({ type, children, content, info, markup }: Token): string {
  if (children) return `${children.map(wordsOf).join("")} `;
  if (type === "list_item_open") return info ? `${info}${markup} ` : "• ";
  if (["heading_close", "th_close", "td_close"].includes(type)) return "· ";
  if (type === "s_open" || type === "s_close") return markup; // struck words must not read as said
  return type.endsWith("break") ? " " : content;
}

/** How a text begins, on one line and without its Markdown, for a list. JSON stays as it is. */
export function plainWords(text: string) {
  const start = text.slice(0, MOST_LISTED);
  const words = /^\s*(\{|\[\s*[[{"])/.test(start) ? start : parser.parse(start, {}).map(wordsOf).join("");
  return words.replace(/\s+/g, " ").replace(/ · $/, "").trim() || start.trim();
}

export function renderMarkdown(text: string, files: SavedFile[] = [], download = saveButton): HTMLElement {
  const holder = document.createElement("div");
  const unplaced: Unplaced = new Map();
  holder.append(nodes(parser.parse(text, {}), unplaced));
  placeFiles(unplaced, files, download);
  // A wide table scrolls. Squeezed, it would break each date and name over several lines.
  for (const cell of holder.querySelectorAll("td"))
    cell.classList.add(String(cell.textContent).length > SHORT_CELL ? "long" : "short");
  return holder;
}
