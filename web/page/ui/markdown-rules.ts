/** Makes Markdown stricter, so that it takes no character out of a sum, a name or a path. */

import type MarkdownIt from "markdown-it";

type Parser = InstanceType<typeof MarkdownIt>;

// These scripts put no spaces between words, so their emphasis has to touch its neighbours.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\u3000-\u303f\u30fc\uff00-\uffef`;
const BEFORE_OPENER = new RegExp(String.raw`(?:^|[\s(\["'“‘«¿¡—–${UNSPACED}]|[\p{L}*][-/:])[*_~]*$`, "u");
const AFTER_CLOSER = new RegExp(String.raw`^[*_~]*(?:$|[\s)\].,;:!?"'”’»…—–/[\-${UNSPACED}])`, "u");
const GLOB = /^\*+[./\\]/;
const DUNDER = /^__\w+__/;
const ESCAPE = /\\[\\`*_[\]<>#|~!&$]|(?<=^\d+)\\[.)]|^\\[-+]/g;
const PATH = /^[("']?(?:[a-z]:|\.\.?|\\\\[\w.-]+)\\(?!\\)/i;
// No rule looks further than this, so that a long line stays quick.
const REACH = 120;

/** Emphasis and strikethrough begin and end only at the edges of words. */
function emphasisAtEdges(parser: Parser) {
  parser.inline.State = class extends parser.inline.State {
    override scanDelims(start: number, canSplitWord: boolean) {
      const run = super.scanDelims(start, canSplitWord);
      const [before, rest] = [
        this.src.slice(Math.max(0, start - 8), start),
        this.src.slice(start, start + REACH),
      ];
      return {
        ...run,
        can_open: run.can_open && BEFORE_OPENER.test(before) && !GLOB.test(rest),
        can_close: run.can_close && AFTER_CLOSER.test(rest) && !/[/\\]$/.test(before),
      };
    }
  };
}

/** The text at `at` that only looks like markup. */
function literalAt(text: string, at: number): string | undefined {
  const rest = text.slice(at, at + REACH);
  if (text[at] === "_") return DUNDER.exec(rest)?.[0];
  if (text[at] !== "\\") return undefined;
  // Backslashes escape only in a word where each one could: C:\new\_old has one that cannot.
  const word = `${text
    .slice(Math.max(0, at - REACH), at)
    .split(/\s/)
    .pop()}${rest.split(/\s/)[0]}`;
  return PATH.test(word) || word.replace(ESCAPE, "").includes("\\")
    ? /^\\[\\*_]*/.exec(rest)?.[0]
    : undefined;
}

export function keepingCharacters(parser: Parser) {
  emphasisAtEdges(parser);
  parser.inline.ruler.before("escape", "literal", (state, silent) => {
    const literal = literalAt(state.src, state.pos)?.slice(0, state.posMax - state.pos);
    if (!literal) return false;
    if (!silent) state.pending += literal;
    state.pos += literal.length;
    return true;
  });
  // A line such as "[1]: https://…" is more often a source than a definition, which would not be shown.
  parser.disable("reference");
}
