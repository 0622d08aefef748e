"""Rewrites the body or the notes as what Word shows, in the few elements that mammoth reads rightly."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from wearer.inputs.documents.characters import gap_left_by
from wearer.inputs.documents.equations import spaced
from wearer.inputs.documents.reader import HIDDEN, STRUCK, Reading, require_short
from wearer.inputs.documents.word.markup import find, is_on, name_of, number, setting
from wearer.inputs.documents.word.math import equation
from wearer.inputs.documents.word.numbering import Numbering
from wearer.inputs.documents.word.styles import Look, Styles
from wearer.inputs.documents.word.symbols import in_font, sign

_WRAPPERS = {"fldSimple", "dir", "bdo", "oMathPara", "sdtContent", "rubyBase", "ruby"}
_UNSEEN = {"del", "moveFrom", "rt", "bookmarkStart", "sdtPr", "sdtEndPr"}
_UNSTORED = re.compile(r"\s*(?:AUTONUM|LISTNUM|SYMBOL\b|EQ\b)")  # fields that keep no copy of what they show
_LOSSES = {
    "OLEObject": "Embedded objects, such as MathType equations, were not read. Save it as PDF to keep them.",
    "control": "Its ActiveX form fields were not read. Save it as PDF to keep them.",
    "altChunk": "It embeds another document, which was not read. Open it in Word, and save it again.",
    **dict.fromkeys(("chart", "relIds"), "The words in its charts and diagrams were left out."),
    "commentReference": "Its comments were left out.",
    **dict.fromkeys(
        ("ins", "moveTo", "del", "moveFrom"), "It has tracked changes, and was read as if all were accepted."
    ),
}


class Part:
    def __init__(self, root: Element, styles: Styles, numbering: Numbering, reading: Reading) -> None:
        self._w = root.tag.removesuffix(name_of(root))
        self._styles, self._numbering, self._reading = styles, numbering, reading
        self._labelled = 0
        for element in root.iter():
            if loss := _LOSSES.get(name := name_of(element)):
                reading.warn(loss)
            elif _UNSTORED.match(
                element.text or "" if name == "instrText" else setting(element, "", key="instr")
            ):
                reading.warn(
                    "Fields that draw a number or a sign were not read. Save it as PDF to keep them."
                )

    def rewrite(self, parent: Element, style: str = "") -> None:
        """`style` is that of the paragraph that holds it."""
        parent[:] = [new for child in _with_paragraphs_joined(parent) for new in self._shown(child, style)]

    def _shown(self, element: Element, style: str) -> list[Element]:
        name = name_of(element)
        if name in _UNSEEN or (name == "tr" and find(element, "trPr/del") is not None):
            return []
        match name:
            case "p":
                self._paragraph(element)
            case "r":
                self._run(element, style)
            case "oMath":
                for run in element.findall(".//{*}r"):
                    if (look := self._styles.look(run.find(f"{self._w}rPr"), style)).hidden or look.struck:
                        self._leave_out(run, look)
                return [self._plain(spaced(equation(element)))]
            case "AlternateContent":  # the same thing twice, for newer and for older programs
                forms = sorted(element, key=lambda form: (_has_text(form), name_of(form) == "Fallback"))
                element[:] = forms[-1] if forms else []
                self.rewrite(element, style)
                return list(element)
            case "drawing" | "pict" | "object":
                element.tag, element[:] = f"{self._w}pict", list(_text_boxes(element))
                self.rewrite(element)
            case "sdt":
                if is_on(element, "sdtPr/showingPlcHdr"):
                    for prompt in element.iter(f"{self._w}t"):
                        prompt.text = ""
                self.rewrite(element, style)
                return list(element)
            case "tr":
                self._fill_start(element)
                self.rewrite(element)
            case "trPr":
                return []  # mammoth would end a merged cell with the table's head
            case "oMathPara":
                element[:] = [each for line in element for each in (line, self._plain(" "))]
                self.rewrite(element, style)
            case "cr":
                element.tag = f"{self._w}br"
            case "ptab" | "br" if name == "ptab" or setting(element, "", key="type") in ("page", "column"):
                element.tag = f"{self._w}tab"  # or the words on either side would join
            case "fldChar" if (choices := find(element, "ffData/ddList")) is not None:
                entries = [setting(entry, "") for entry in choices if name_of(entry) == "listEntry"]
                chosen = number(choices, "result", number(choices, "default"))
                return [element, self._plain("".join(entries[chosen : chosen + 1]))]
            case _:
                self.rewrite(element, style)
        return list(element) if name in _WRAPPERS else [element]

    def _paragraph(self, paragraph: Element) -> None:
        properties = find(paragraph, "pPr")
        style = setting(properties, "pStyle")
        mark = self._styles.look(find(properties, "rPr"), style)  # which the number shares
        paragraph[:] = [child for child in paragraph if name_of(child) != "pPr"]
        self.rewrite(paragraph, style)
        is_empty = not _has_text(paragraph)
        label = "" if mark.hidden and is_empty else self._numbering.label(properties)
        if label and not (is_empty and (mark.struck or label == "- ")):
            self._labelled += len(label)
            require_short(self._labelled)
            paragraph.insert(0, self._plain(label))

    def _run(self, run: Element, style: str) -> None:
        own = find(run, "rPr")
        look = self._styles.look(own, style)
        if look.hidden or look.struck:
            self._leave_out(run, look)
            return
        for child in run:
            if (name := name_of(child)) == "t":
                child.text = self._signs(child.text or "", look.font)
            elif name == "sym":
                code, font = int(setting(child, "", key="char"), 16), setting(child, "", key="font")
                child.tag, child.text = f"{self._w}t", self._signs(chr(code), font, is_sign=True)
        # A superscript may also be a figure that was moved up. Missed, 10² is 102.
        is_raised = 4 <= number(own, "position") < 100 and re.fullmatch(  # in half points
            r"[-−–\d,]+", run.findtext(f"{self._w}t", "").strip()
        )
        # Its other looks only cost time, and would split a superscript.
        run[:] = [child for child in run if child is not own]
        self.rewrite(run, style)
        if height := look.height or ("superscript" if is_raised else ""):
            SubElement(SubElement(run, f"{self._w}rPr"), f"{self._w}vertAlign", {f"{self._w}val": height})

    def _leave_out(self, run: Element, look: Look) -> None:
        text = "".join(child.text or "" for child in run if name_of(child) == "t")
        if _has_text(run) or find(run, "sym") is not None:
            self._reading.warn(HIDDEN if look.hidden else STRUCK)
        run[:] = run.findall(f"{self._w}fldChar")  # a field's ends must still pair up
        for end in run:
            end[:] = []
        if not look.hidden:
            SubElement(run, f"{self._w}t").text = gap_left_by(text)

    def _signs(self, text: str, font: str, is_sign: bool = False) -> str:
        if (read := sign(text, font) if is_sign else in_font(text, font)).count("\ufffd") > text.count(
            "\ufffd"
        ):
            self._reading.warn("Some signs from a symbol font are not known. Each shows as \ufffd.")
        return read

    def _plain(self, text: str) -> Element:
        SubElement(run := Element(f"{self._w}r"), f"{self._w}t").text = text
        return run

    def _fill_start(self, row: Element) -> None:
        """A row that starts in a later column gets an empty cell, to keep its others under their heads."""
        if skipped := number(row, "trPr/gridBefore"):
            w = self._w
            row.insert(0, cell := Element(f"{w}tc"))
            SubElement(SubElement(cell, f"{w}tcPr"), f"{w}gridSpan", {f"{w}val": str(skipped)})


def _has_text(element: Element) -> bool:
    return any(name_of(each) == "t" and (each.text or "").strip() for each in element.iter())


def _text_boxes(drawing: Element) -> Iterator[Element]:
    for child in drawing:
        yield from [child] if name_of(child) == "txbxContent" else _text_boxes(child)


def _with_paragraphs_joined(parent: Element) -> Iterator[Element]:
    """A drop cap, or a paragraph whose end was deleted, is the start of the next paragraph."""
    starts: list[Element] = []
    for child in parent:
        if name_of(child) == "p":
            is_cap = setting(child, "pPr/framePr", "none", "dropCap") != "none"
            if is_cap or any(find(child, f"pPr/rPr/{gone}") is not None for gone in ("del", "moveFrom")):
                starts += (each for each in child if name_of(each) != "pPr")
                continue
            child[:0], starts = starts, []
        elif starts and name_of(child) in ("tbl", "sdt"):
            yield _paragraph_of(starts, parent)
            starts = []
        yield child
    if starts:
        yield _paragraph_of(starts, parent)


def _paragraph_of(runs: list[Element], parent: Element) -> Element:
    paragraph = Element(f"{parent.tag.removesuffix(name_of(parent))}p")
    paragraph.extend(runs)
    return paragraph
