"""A web page's text. Word and Markdown are read by way of HTML too.

justhtml parses it as a browser would. Python's own parser changes from one release to the next.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from justhtml import JustHTML

from wearer.inputs.documents import numerals
from wearer.inputs.documents.characters import gap_left_by, lowered, raised
from wearer.inputs.documents.equations import from_mathml
from wearer.inputs.documents.html import forms
from wearer.inputs.documents.html.css import Sheet, Style
from wearer.inputs.documents.html.spacing import JOIN, LINE, MARKS, PARAGRAPH, finished, verbatim
from wearer.inputs.documents.html.tables import Cell, Group, table_text
from wearer.inputs.documents.reader import HIDDEN, STRUCK, Reading, TooLarge

_MAX_TAGS, _MAX_COLUMNS, _MAX_DEPTH = 400_000, 1000, 200
_NOT_TEXT = set("head title script style template noscript datalist rp rt mjx-math".split())
_LEFT_OUT = {
    "iframe": "It embeds other pages, which were not read.",
    "svg": "The words in its drawings were left out.",
    "nav": "Its menus were left out.",
}
# XHTML closes these in one tag. Read as HTML, each would take in the rest of the page.
_SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea|sup|sub|del|s|strike)(?:\s[^<>]*)?/>", re.I)
BLOCKS = set(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table ul".split()
)
_GROUPS = {"thead": 0, "tbody": 1, "tfoot": 2}  # in the order in which they are drawn
_REWRITTEN = {"table", "td", "th", "li", "sup", "sub", "a", "math"}
_LIST_TYPES = {"1": "decimal", "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_NOT_A_LIST_TYPE = re.compile(r"url\([^()]*\)|inside|outside|inherit|initial|unset|revert")
_DROP_CAP = re.compile(rf"[\s{PARAGRAPH}]*+([“‘\"'«]?[^\W\d])[\s{PARAGRAPH}]*")
_DOI_LINK = re.compile(r"https?://(?:dx\.)?doi\.org/(10\.\S+)")


@dataclass
class _List:
    style: str = "disc"
    next: int = 1
    step: int = 1


@dataclass
class _Open:
    """An element whose children are being read. `parts` is its parent's, unless its text is rewritten."""

    name: str
    attributes: dict[str, Any]
    style: Style
    children: Iterator[Any]
    parts: list[str]
    items: _List
    depth: int = 0  # counting those that have their own `parts`
    in_math: bool = False
    in_pre: bool = False
    struck: bool = False
    invisible: bool = False
    shrunk: bool = False
    cells: list[Cell] = field(default_factory=list)
    rows: Group = field(default_factory=list)
    groups: list[tuple[int, Group]] = field(default_factory=list)

    @property
    def floats(self) -> bool:
        return self.style.get("float") in ("left", "right")

    @property
    def loss(self) -> str:
        """Why its text is left out, though it keeps its place in a table or a list."""
        return HIDDEN if self.invisible or self.shrunk else STRUCK if self.struck else ""


def html_text(html: str, reading: Reading) -> str:
    if (tags := html.count("<")) > _MAX_TAGS:
        raise TooLarge(f"Its markup is over the limit of {_MAX_TAGS:,} tags. Split it, or save it as PDF.")
    root = JustHTML(_SELF_CLOSED.sub(r"<\1></\1>", MARKS.sub("\ufffd", html)), sanitize=False).root
    sheet = Sheet(root, tags, reading)
    # A stack of our own, as deep recursion ends a browser's worker.
    stack = [_Open("", {}, {}, iter(root.children or ()), [], _List())]
    while True:
        top = stack[-1]
        if (node := next(top.children, None)) is None:
            if len(stack) == 1:
                return finished("".join(top.parts))
            _close(stack.pop(), stack[-1], reading)
        elif node.name == "#text":
            _write(node.data, top, reading)
        elif _may_hold_text(node) and _is_shown(node, style := sheet.style(node), reading):
            stack.append(element := _open(node, style, top, sheet))
            _write(_own_text(node), element, reading)


def _may_hold_text(node: Any) -> bool:
    return node.name[0] not in "#!" and node.name not in _NOT_TEXT  # such as #comment and !doctype


def _write(text: str, element: _Open, reading: Reading) -> None:
    if not text or (element.in_math and not text.strip()):
        return
    if element.loss and text.strip():
        reading.warn(element.loss)
        element.parts.append(gap_left_by(text))
    elif element.in_math:
        element.parts.append(text if element.name == "mtext" else text.strip())
    else:
        element.parts.append(verbatim(text) if element.in_pre else text)


def _own_text(node: Any) -> str:
    if node.name in forms.FIELDS:
        return forms.field_text(node)
    if node.name == "img" and len(described := str(node.attrs.get("alt") or "")) <= 3:
        return described  # older journals draw signs such as χ, and drop caps, as pictures
    return LINE if node.name == "br" else ""


def _is_shown(node: Any, style: Style, reading: Reading) -> bool:
    # Pages that draw an equation hide its MathML from the eye, and the drawing from screen readers.
    if re.search(r"\bkatex-html\b", node.attrs.get("class") or ""):
        return False
    loss = _LEFT_OUT.get(node.name, HIDDEN if _takes_no_room(node, style) else None)
    if loss and (node.name == "iframe" or _has_text(node)):
        reading.warn(loss)
    return not loss


def _takes_no_room(node: Any, style: Style) -> bool:
    attributes = node.attrs
    # A script shows the whole page once it has loaded, and a label may draw a box's tick in its stead.
    if (
        node.name in ("html", "body")
        or forms.is_ticked(attributes)
        or "mathml" in (attributes.get("class") or "")
    ):
        return False
    if "display" in style:
        return style["display"] == "none"
    is_closed = node.name == "dialog" and "open" not in attributes
    return is_closed or attributes.get("hidden", "until-found") != "until-found"


def _has_text(node: Any) -> bool:
    waiting = [node]
    while waiting:
        if (node := waiting.pop()).name == "#text":
            if node.data.strip():
                return True
        elif _may_hold_text(node):
            waiting += node.children or ()
    return False


def _open(node: Any, style: Style, parent: _Open, sheet: Sheet) -> _Open:
    name = node.name.removeprefix("mml:")
    if name == "span" and (height := style.get("vertical-align")) in ("super", "sub"):
        name = height[:3]
    children = iter(() if name in forms.FIELDS else node.children or ())
    element = _Open(name, node.attrs, style, children, parent.parts, parent.items, parent.depth)
    element.in_math, element.in_pre = parent.in_math or name == "math", parent.in_pre or name == "pre"
    lines = style.get("text-decoration", "line-through" * (name in ("s", "strike")))
    element.struck = parent.struck or name == "del" or "line-through" in lines
    if name not in ("html", "body"):
        visibility, size = style.get("visibility", "inherit"), style.get("font-size")
        element.invisible = (
            parent.invisible if visibility == "inherit" else visibility in ("hidden", "collapse")
        )
        element.shrunk = bool(re.fullmatch(r"0[a-z%]*", size)) if size else parent.shrunk
    if name in ("ol", "ul"):
        element.items = _list(node, style, sheet)
    if name in _REWRITTEN or element.in_math or _may_be_drop_cap(element, node):
        element.parts, element.depth = [], parent.depth + 1
        if element.depth > _MAX_DEPTH:
            raise TooLarge("Its tables or lists are nested too deeply. Save it as PDF.")
    else:
        parent.parts.append(_edge(element, parent))
    return element


def _may_be_drop_cap(element: _Open, node: Any) -> bool:
    return element.floats and len(node.children or ()) == 1


def _edge(element: _Open, parent: _Open) -> str:
    """What sets it apart from the text on each side."""
    display = element.style.get("display", "")
    if display in ("inline", "contents"):
        return ""
    if element.name in BLOCKS or display in ("block", "flex", "grid", "list-item", "table", "table-row"):
        return PARAGRAPH
    is_laid_out = parent.style.get("display", "").endswith(("flex", "grid"))
    return " " * (is_laid_out or element.floats or display == "table-cell")


def _close(element: _Open, parent: _Open, reading: Reading) -> None:
    name, attributes = element.name, element.attributes
    if name == "tr":
        parent.rows.append(element.cells)
    elif name in _GROUPS:
        parent.groups.append((_GROUPS[name], element.rows))
    elif element.parts is parent.parts:
        parent.parts.append(_edge(element, parent))
    elif element.in_math:
        parent.parts.append(from_mathml(name, attributes, element.parts))
    elif name in ("td", "th"):
        columns = min(max(_number(attributes, "colspan"), 1), _MAX_COLUMNS)
        parent.cells.append(Cell("".join(element.parts), columns, max(_number(attributes, "rowspan"), 0)))
    else:
        text, edge = _rewritten(element, parent, reading), _edge(element, parent)
        if name not in _REWRITTEN and (cap := _DROP_CAP.fullmatch(text)):
            parent.parts += [edge, cap[1], JOIN * (PARAGRAPH in edge + text)]
        else:
            parent.parts += [edge, text, edge]


def _rewritten(element: _Open, parent: _Open, reading: Reading) -> str:
    text = "".join(element.parts)
    match element.name:
        case "table":
            return text + table_text([rows for _, rows in sorted(element.groups, key=lambda each: each[0])])
        case "sup":
            return raised(re.sub(r"\s+", " ", text))
        case "sub":
            return lowered(text, "".join(part[-1:] for part in parent.parts[-8:]))
        case "a" if link := _DOI_LINK.match(element.attributes.get("href") or ""):
            is_written = link[1] in text or any(link[1] in part[-300:] for part in parent.parts[-12:])
            return text if is_written or element.loss else f"{text} ({link[0]})"
        case "li":
            marker, text = _marker(element, reading), text.lstrip(f" \t\n{PARAGRAPH}")
            return text and marker + text
    return text


def _list(node: Any, style: Style, sheet: Sheet) -> _List:
    kind = _list_style(node.attrs, style, "decimal" if node.name == "ol" else "disc")
    if "reversed" not in node.attrs:
        return _List(kind, _number(node.attrs, "start"))
    count = sum(each.name == "li" and not _takes_no_room(each, sheet.style(each)) for each in node.children)
    return _List(kind, _number(node.attrs, "start", count), -1)


def _list_style(attributes: dict[str, Any], style: Style, default: str) -> str:
    named = _NOT_A_LIST_TYPE.sub("", style.get("list-style", "")).split()
    return named[0] if named else _LIST_TYPES.get(attributes.get("type") or "", default)


def _marker(item: _Open, reading: Reading) -> str:
    number = _number(item.attributes, "value", item.items.next)
    item.items.next = number + item.items.step
    style = _list_style(item.attributes, item.style, item.items.style)
    if item.style.get("display", "list-item") != "list-item":
        style = "none"
    if style == "none" and "counter-increment" in item.style:
        style = "counter"  # the page draws the numbers itself
    if style in ("none", "disc", "circle", "square") or not style[0].isalpha():
        return "- "
    if (numeral := numerals.numeral(number, style)) is None:
        reading.warn(numerals.UNKNOWN)
    return f"{numeral or number}. "


def _number(attributes: dict[str, Any], name: str, default: int = 1) -> int:
    given = re.match(r"\s*(-?[0-9]{1,9})", attributes.get(name) or "")
    return int(given[1]) if given else default
