"""A web page's text. Word and Markdown are read by way of HTML too.

justhtml parses it as a browser would. Python's own parser changes from one release to the next.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from justhtml import JustHTML

from wearer.inputs.documents.characters import lowered, raised
from wearer.inputs.documents.equations import from_mathml
from wearer.inputs.documents.reader import Reading, TooLarge, require_short

# While the text is put together, these stand for the breaks that white space in HTML does not make.
_LINE, _PARAGRAPH, _SPACE = "\ufdd0", "\ufdd1", "\ufdd2"
_MAX_TAGS, _MAX_SPAN = 400_000, 100
_NOT_TEXT = {"head", "script", "style", "template", "noscript", "rp", "#comment", "mjx-math"}
_LEFT_OUT = {
    "del": "Text that is marked as deleted was left out.",
    "iframe": "It embeds other pages, which were not read.",
    "svg": "The words in its drawings were left out.",
    **dict.fromkeys(("nav", "select"), "Its menus were left out."),
}
# XHTML closes these in one tag. Read as HTML, each would take in the rest of the page.
_SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea|sup|sub|del)\b[^<>]*/>", re.IGNORECASE)
BLOCKS = set(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table ul".split()
)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_ALIGNED = re.compile(r"vertical-align\s*:\s*(sup|sub)", re.IGNORECASE)
_DOI_LINK = re.compile(r"https?://(?:dx\.)?doi\.org/(10\.\S+)")


@dataclass
class _Cell:
    text: str
    columns: int
    rows: int


@dataclass
class _Open:
    """An element whose children are being read."""

    name: str
    attributes: dict[str, Any]
    children: Iterator[Any]
    in_math: bool = False
    in_pre: bool = False
    parts: list[str] = field(default_factory=list)
    rows: list[list[_Cell]] = field(default_factory=list)
    next_item: int | None = None


def html_text(html: str, reading: Reading) -> str:
    if html.count("<") > _MAX_TAGS:
        raise TooLarge(f"Its markup is over the limit of {_MAX_TAGS:,} tags. Split it, or save it as PDF.")
    html = _SELF_CLOSED.sub(r"<\1></\1>", re.sub("[\ufdd0-\ufdd2]", "\ufffd", html))
    root = JustHTML(html, sanitize=False).root
    # A stack of our own, as deep recursion ends a browser's worker.
    stack = [_Open("", {}, iter([root]))]
    while True:
        top = stack[-1]
        if (node := next(top.children, None)) is None:
            if len(stack) == 1:
                return _finished("".join(top.parts))
            _close(stack.pop(), stack[-1])
        elif node.name == "#text":
            text = node.data.replace("\n", _LINE).replace(" ", _SPACE) if top.in_pre else node.data
            if text.strip() or not top.in_math:
                top.parts.append(text.strip() if top.in_math and top.name != "mtext" else text)
        elif _is_shown(node, name := node.name.removeprefix("mml:"), attributes := node.attrs or {}, reading):
            inside = top.in_math or name == "math", top.in_pre or name == "pre"
            stack.append(_Open(name, attributes, iter(node.children or ()), *inside))


def _is_shown(node: Any, name: str, attributes: dict[str, Any], reading: Reading) -> bool:
    # Pages that draw an equation hide its MathML from the eye, and the drawing from screen readers.
    classes = attributes.get("class") or ""
    if name in _NOT_TEXT or re.search(r"\bkatex-html\b", classes):
        return False
    hidden = "mathml" not in classes and (
        _HIDDEN.search(attributes.get("style") or "")
        or attributes.get("hidden", "until-found") != "until-found"
    )
    loss = _LEFT_OUT.get(name, "Its hidden text was left out." if hidden else None)
    if loss and (name == "iframe" or _has_text(node)):
        reading.warn(loss)
    return not loss


def _has_text(node: Any) -> bool:
    waiting = [node]
    while waiting:
        if (node := waiting.pop()).name == "#text":
            if node.data.strip():
                return True
        elif node.name not in (*_NOT_TEXT, "title"):
            waiting += node.children or ()
    return False


def _close(element: _Open, parent: _Open) -> None:
    name, attributes, text = element.name, element.attributes, "".join(element.parts)
    aligned = _ALIGNED.search(attributes.get("style") or "") if name == "span" else None
    name = aligned[1].lower() if aligned else name
    if element.in_math:
        text = from_mathml(name, attributes, element.parts)
    elif name in ("td", "th"):
        parent.rows = parent.rows or [[]]
        spans = (min(max(_number(attributes, key), 1), _MAX_SPAN) for key in ("colspan", "rowspan"))
        parent.rows[0].append(_Cell(text, *spans))
        return
    elif name in ("tr", "thead", "tbody", "tfoot"):
        parent.rows += element.rows
    elif name == "table":
        text += _table(element.rows)
    elif name == "br":
        text = _LINE
    elif name == "sup":
        text = raised(re.sub(r"\s+", " ", text))
    elif name == "sub":
        text = lowered(text, parent.parts[-1] if parent.parts else "")
    elif name == "img" and 0 < len(described := attributes.get("alt") or "") <= 3:
        text = described  # older journals draw signs such as χ as pictures
    elif name == "a" and (link := _DOI_LINK.match(attributes.get("href") or "")):
        text += "" if link[1] in text or link[1] in "".join(parent.parts[-4:]) else f" ({link[0]})"
    elif name == "li":
        number = _number(attributes, "value", parent.next_item or _number(parent.attributes, "start"))
        parent.next_item = number + 1
        text = text.lstrip(f" \t\n{_PARAGRAPH}")
        text = text and (f"{number}. " if parent.name == "ol" else "- ") + text
    parent.parts.append(f"{_PARAGRAPH}{text}{_PARAGRAPH}" if name in BLOCKS else text)


def _number(attributes: dict[str, Any], name: str, default: int = 1) -> int:
    given = re.match(r"\s*([0-9]{1,9})", attributes.get(name) or "")
    return int(given[1]) if given else default


def _table(rows: list[list[_Cell]]) -> str:
    """A merged cell's text is in its first place and its other places are empty, so that columns line up."""
    texts = [_finished(cell.text) for row in rows for cell in row]
    # A table that only lays out a page holds other tables, or whole passages.
    if all(len(row) < 2 for row in rows) or any(
        re.search(r"^\| ", text, re.MULTILINE) or (len(text) > 1000 and "\n\n" in text) for text in texts
    ):
        return _PARAGRAPH.join(cell.text for row in rows for cell in row)
    lines, size, remaining = [], 0, iter(texts)
    taken: dict[int, int] = {}  # for a column, the first row in which it is free again
    for n, row in enumerate(rows):
        cells: list[str] = []
        for cell in row:
            while taken.get(len(cells), 0) > n:
                cells.append("")
            taken.update(dict.fromkeys(range(len(cells), len(cells) + cell.columns), n + cell.rows))
            cells += [" ".join(next(remaining).split()).replace("|", "\\|"), *[""] * (cell.columns - 1)]
        while taken.get(len(cells), 0) > n:
            cells.append("")
        require_short(size := size + len(cells))
        if any(cells):
            lines.append(f"| {' | '.join(cells)} |")
    return _PARAGRAPH + _LINE.join(lines).replace(" ", _SPACE)


def _finished(text: str) -> str:
    text = re.sub(r"[ \t\n\r\f\xa0]+", " ", text)
    paragraphs = (
        "\n".join(line.strip(" ") for line in paragraph.split(_LINE)).strip("\n")
        for paragraph in text.split(_PARAGRAPH)
    )
    return "\n\n".join(filter(None, paragraphs)).replace(_SPACE, " ")
