"""Rewrites what mammoth passes over, such as equations, text in a symbol font, and simple fields."""

import re
from xml.etree.ElementTree import Element, SubElement

from mammoth.docx.dingbats import dingbats

from wearer.inputs.documents import equations
from wearer.inputs.documents.characters import grouped
from wearer.inputs.documents.reader import Reading

_WRAPPERS = ("fldSimple", "dir", "bdo", "oMathPara", "oval")
_REMOVED = ("del", "moveFrom")

_LOSSES = {
    "OLEObject": "Embedded objects, such as MathType equations, were not read. Save it as PDF to keep them.",
    "altChunk": "It embeds another document, which was not read. Open it in Word, and save it again.",
    **dict.fromkeys(("chart", "relIds"), "The words in its charts and diagrams were left out."),
    "commentReference": "Its comments were left out.",
    **dict.fromkeys(
        ("ins", "moveTo", *_REMOVED), "It has tracked changes, and was read as if all were accepted."
    ),
}


def prepare(root: Element, styles: Element | None, reading: Reading) -> None:
    w = root.tag.removesuffix(_name(root))
    heights = {
        style.get(f"{w}styleId"): _setting(style, "rPr/vertAlign")
        for style in (() if styles is None else styles)
    }
    for run in root.iter(f"{w}r"):
        _keep_height(run, w, heights)
    for row in root.iter(f"{w}tr"):
        _fill_start(row, w)
    for element in root.iter():
        if loss := _LOSSES.get(_name(element)):
            reading.warn(loss)
    _rewrite(root, w, reading)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _setting(element: Element | None, path: str, default: str = "", key: str = "val") -> str:
    found = None if element is None else element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    values = [] if found is None else [value for name, value in found.items() if name.endswith(f"}}{key}")]
    return values[0] if values else default


def _keep_height(run: Element, w: str, heights: dict[str | None, str]) -> None:
    """A superscript may also come from a style, or be a figure that was moved up. Missed, 10² is 102."""
    if (look := run.find(f"{w}rPr")) is None or look.find(f"{w}vertAlign") is not None:
        return
    moved = re.fullmatch(r"[4-9]|[1-9]\d", _setting(look, "position"))  # in half points
    is_raised = moved and re.fullmatch(r"[-−–\d,]+", run.findtext(f"{w}t", "").strip())
    if height := "superscript" if is_raised else heights.get(_setting(look, "rStyle")):
        SubElement(look, f"{w}vertAlign", {f"{w}val": height})


def _fill_start(row: Element, w: str) -> None:
    """A row that starts in a later column gets an empty cell, to keep its others under their heads."""
    if (skipped := _setting(row, "trPr/gridBefore", "0")) != "0":
        row.insert(0, cell := Element(f"{w}tc"))
        SubElement(SubElement(cell, f"{w}tcPr"), f"{w}gridSpan", {f"{w}val": skipped})


def _rewrite(parent: Element, w: str, reading: Reading) -> None:
    children: list[Element] = []
    for child in parent:
        name = _name(child)
        if name == "oMath":
            children.append(run := Element(f"{w}r"))
            apart = " " * (_name(parent) == "oMathPara")
            SubElement(run, f"{w}t").text = equations.spaced(_equation(child)) + apart
        elif (
            name == "r"
            and child.find("{*}rPr/{*}vanish") is not None
            and _setting(child, "rPr/vanish", "1") in ("1", "true", "on")
        ):
            reading.warn("Its hidden text was left out.")
        else:
            if name == "r":
                _rewrite_run(child, w)
            elif name in ("cr", "ptab"):
                child.tag = f"{w}{'br' if name == 'cr' else 'tab'}"
            elif name == "br" and _setting(parent, "br", key="type") in ("page", "column"):
                child.tag = f"{w}tab"  # or the words on either side would join
            elif name == "ruby":
                child[:] = child.findall("{*}rubyBase/*")
            _rewrite(child, w, reading)
            children += child if name in (*_WRAPPERS, "ruby") else [child]
    parent[:] = children


def _rewrite_run(run: Element, w: str) -> None:
    font = _setting(run, "rPr/rFonts", key="ascii") or _setting(run, "rPr/rFonts", key="hAnsi")
    for text in run.findall(f"{w}t"):
        text.text = "".join(_symbol(font, each) for each in text.text or "")
    # The others only cost time, and would split a superscript.
    if (styles := run.find(f"{w}rPr")) is not None:
        styles[:] = [style for style in styles if _name(style) == "vertAlign"]


def _symbol(font: str, character: str) -> str:
    code = ord(character)
    if 0xF020 <= code <= 0xF0FF:  # where Word keeps a symbol font's characters
        return chr(dingbats.get((font, code - 0xF000)) or dingbats.get(("Symbol", code - 0xF000), 0xFFFD))
    return chr(dingbats.get((font, code), code))


def _equation(element: Element) -> str:
    name = _name(element)
    if name == "t":
        return element.text or ""
    if name in _REMOVED or name.endswith("Pr"):
        return ""
    parts = [(_name(child), _equation(child)) for child in element]
    named, listed = dict(parts), [text for part, text in parts if part in ("e", "mr")]
    base, below, above = (named.get(part, "") for part in ("e", "sub", "sup"))
    match name:
        case "sSup" | "sSub" | "sSubSup":
            return equations.scripted(base, below, above)
        case "f":
            return equations.fraction(named.get("num", ""), named.get("den", ""))
        case "rad":
            return equations.root(base, named.get("deg", ""))
        case "d":
            inside = _setting(element, "dPr/sepChr", "|").join(listed)
            return _setting(element, "dPr/begChr", "(") + inside + _setting(element, "dPr/endChr", ")")
        case "nary":
            sign = _setting(element, "naryPr/chr", "∫")
            return f"{equations.scripted(sign, below and f'_{grouped(below)}', above)} {base}"
        case "acc":
            return base + _setting(element, "accPr/chr", "\u0302")
        case "bar":
            return f"{base}\u0305"
        case "func":
            return f"{named.get('fName', '')}{' ' * (not base.startswith('('))}{base}"
        case "m" | "eqArr" | "mr":
            return (" " if name == "mr" else "; ").join(listed)
    return "".join(text for _, text in parts)
