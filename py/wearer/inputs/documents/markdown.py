"""Markdown's text without its marks, so that *t*(28) reads as t(28)."""

import re
from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, image, link
from markdown_it.token import Token

from wearer.inputs.documents.html import BLOCKS, html_text
from wearer.inputs.documents.reader import Reading, TooLarge, require_short

_TAGS = BLOCKS | set(
    "a b br code del em i img input ins kbd option s select small span strike strong sub sup tbody td "
    "textarea tfoot th thead tr u".split()
)
_FLAGS = r"(?:\s++(?:open|hidden|reversed|checked|disabled|selected|multiple)\b(?!\s*+=))*+"
_TAG = re.compile(rf"<(?:/?(\w++){_FLAGS}(?:\s++[\w-]++\s*+=[^<>]*+)?\s*+/?>|(!--))?")
_IN_BRACKETS = r"\\[^\n]|[^][]"
# A link's text may hold brackets two deep, as in [![a [b]](c)](d).
_LINK_START = re.compile(rf"!?\[(?:{_IN_BRACKETS}|\[(?:{_IN_BRACKETS}|\[(?:{_IN_BRACKETS})*+])*+])*+]\(")
_TASK = re.compile(r"\[([ xX])](?=\s)")
_FRONT_MATTER = re.compile(r"\A---\r?\n(\w[\w-]*:.*?)\r?\n(?:---|\.\.\.)\r?\n", re.DOTALL)
_MAX_DEPTH = 50


def markdown_text(source: str, reading: Reading) -> str:
    require_short(len(source))
    # A definition, which is also how a footnote looks, would be left out of the text.
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_DEPTH}).disable("reference")
    parser.enable(["table", "strikethrough"])
    parser.inline.ruler.at("link", _where_one_can_start(link))
    parser.inline.ruler.at("image", _where_one_can_start(image))
    parser.core.ruler.before("inline", "tasks", _tick_tasks)
    source = _FRONT_MATTER.sub(lambda found: f"````\n{found[1]}\n````\n", source)
    blocks = parser.parse(source)
    holders = (block for block in blocks if block.type in ("blockquote_open", "list_item_open"))
    if any(block.level >= _MAX_DEPTH - 1 for block in holders):  # the parser drops what is inside
        raise TooLarge("Its lists or quotations are nested too deeply. Give it the ending .txt.")
    _warn_of_long_rows(blocks, re.split(r"\r\n?|\n", source), reading)
    for block in blocks:
        _keep_words([block, *(block.children or ())])
    return html_text(parser.renderer.render(blocks, parser.options, {}), reading)


def _where_one_can_start(rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
    """At each bracket that opens no link, the parser's own rule would search on through the paragraph."""
    return lambda state, silent: bool(_LINK_START.match(state.src, state.pos)) and rule(state, silent)


def _tick_tasks(state: StateCore) -> None:
    for item, words in zip(state.tokens, state.tokens[2:], strict=False):
        if item.type == "list_item_open" and words.type == "inline" and (box := _TASK.match(words.content)):
            words.content = ("☐" if box[1] == " " else "☒") + words.content[box.end() :]


def _warn_of_long_rows(blocks: list[Token], lines: list[str], reading: Reading) -> None:
    columns = 0
    for block in blocks:
        if block.type in ("table_open", "th_open"):
            columns = columns + 1 if block.type == "th_open" else 0
        elif block.type == "tr_open" and block.map and columns:
            row = lines[block.map[0]].lstrip(" \t>").removeprefix("|")
            if "".join(escapedSplit(row)[columns:]).strip():
                reading.warn("A table has rows with more cells than its head. The extra cells were left out.")


def _keep_words(tokens: list[Token]) -> None:
    """Turns back into text what rendering would lose: addresses, A*B*C, and <words> that are not HTML."""
    opened: list[int] = []
    address = ""
    for n, token in enumerate(tokens):
        if token.type in ("em_open", "strong_open"):
            opened.append(n)
        elif token.type in ("em_close", "strong_close"):
            start = opened.pop()
            sides = _text_at(tokens, n - 1)[-1:] + _text_at(tokens, n + 1)[:1]
            if _text_at(tokens, start - 1)[-1:].isalnum() or re.fullmatch(r"\d\d", sides):
                _write(tokens[start], token.markup)
                _write(token, token.markup)
        elif token.type == "html_inline":
            _write(token, _known_tags(token.content))
        elif token.type == "html_block":
            html = _known_tags(token.content)
            _write(token, html if html.lstrip().startswith("<") else f"<p>{html}</p>")
        elif token.type == "image":
            _write(token, escape(token.content))
        elif token.type == "link_open":
            address = str(token.attrs["href"]) if token.markup != "autolink" else ""
            _write(token, "")
        elif token.type == "link_close":
            shown = "://" in address and address != tokens[n - 1].content
            _write(token, escape(f" ({address})") if shown else "")


def _text_at(tokens: list[Token], n: int) -> str:
    return tokens[n].content if n < len(tokens) and tokens[n].type == "text" else ""


def _write(token: Token, html: str) -> None:
    token.type, token.content = "html_inline", html


def _known_tags(html: str) -> str:
    """Any other tag becomes text, and so does a comment that is never closed."""
    last_end = html.rfind("-->")

    def checked(tag: re.Match[str]) -> str:
        known = tag.start() < last_end if tag[2] else (tag[1] or "").lower() in _TAGS
        return tag[0] if known else f"&lt;{tag[0][1:]}"

    return _TAG.sub(checked, html)
