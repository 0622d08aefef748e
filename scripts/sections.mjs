/** A parsed docs page as sections of short Markdown blocks, without links, for the guide hermit. */

function textOf({ children }) {
  const piece = ({ type, content, markup }) => {
    if (type === "code_inline") return `${markup}${content}${markup}`;
    if (type === "image") return "";
    return type.endsWith("break") ? " " : content;
  };
  return children.map(piece).join("").trim();
}

/** A row names its columns, so that it can be read without the rest of its table. */
const rowOf = (cells, columns) =>
  cells.flatMap((cell, n) => (cell ? [columns[n] ? `${columns[n]}: ${cell}` : cell] : [])).join(" · ");

const fenced = ({ markup, content }) => `${markup || "```"}\n${content}${markup || "```"}`;

/** Each heading among `tokens` already has its anchor as `id`. */
export function sectionsOf(tokens, pageTitle, address) {
  const sections = [];
  let [columns, cells] = [[], []];
  const add = (block) => block && sections.at(-1).blocks.push(block);
  for (const [n, token] of tokens.entries()) {
    const before = tokens[n - 1];
    if (token.type === "tr_open") cells = [];
    else if (token.type === "tr_close" && before.tag === "th") columns = cells;
    else if (token.type === "tr_close") add(rowOf(cells, columns));
    else if (token.tag === "code" && token.info !== "hermit") add(fenced(token));
    else if (token.type !== "inline") continue;
    else if (before.type === "heading_open") {
      const title = sections.length ? `${pageTitle} › ${textOf(token)}` : pageTitle;
      sections.push({ title, link: `${address}#${before.attrGet("id")}`, blocks: [] });
    } else if (before.tag === "p") add(textOf(token));
    else {
      cells.push(textOf(token));
      // In the front page's tables, a page's link is followed by what the page is for.
      const page =
        address.endsWith("/index.html") && cells.length > 1 && tokens[n - 3].children[0]?.attrGet("href");
      if (page) sections.at(-1).purposes = { ...sections.at(-1).purposes, [page]: cells.at(-1) };
    }
  }
  return sections;
}
