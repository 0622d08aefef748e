"""A Word file's text. mammoth reads it, once `parts` has rewritten what mammoth would lose."""

import io
import re
import zipfile
from xml.etree import ElementTree

import mammoth

from wearer.core.text import megabytes
from wearer.inputs.datasets import reader as datasets
from wearer.inputs.datasets.allowance import Allowance
from wearer.inputs.documents.formats import SAVE_AS
from wearer.inputs.documents.html import html_text
from wearer.inputs.documents.reader import Reading, TooLarge, Unreadable, require_short
from wearer.inputs.documents.word.numbering import Numbering
from wearer.inputs.documents.word.parts import Part
from wearer.inputs.documents.word.styles import Styles

_MAX_XML, _MAX_ELEMENTS, _MAX_DEPTH = 32 << 20, 600_000, 60
_PARTS = re.compile(
    r"\[Content_Types]\.xml|.*\.rels|word/(?:document\d*|styles|numbering|footnotes|endnotes)\.xml"
)
_TOO_LARGE = f"Its markup is over the limit of {megabytes(_MAX_XML)} or {_MAX_ELEMENTS:,} elements. Split it."


def word_text(data: bytes, reading: Reading) -> str:
    try:
        result = mammoth.convert_to_html(
            _prepared(data, reading),
            include_default_style_map=False,
            include_embedded_style_map=False,
            external_file_access=False,
        )
    except Unreadable:
        raise
    except datasets.TooLarge:
        raise TooLarge(
            "It unpacks to far more than a document of its size does. Save it again as PDF."
        ) from None
    except Exception as error:  # a damaged file can make zipfile, expat and mammoth raise anything
        raise Unreadable("It is a damaged or incomplete Word file. Open it, and save it again.") from error
    # mammoth marks a note as [1] in the text, and lists the notes last, each with a link back.
    html = re.sub(r' ?<a href="#(?:foot|end)note-ref-[^"]*">↑</a>', "", result.value)
    return html_text(html, reading)


def _prepared(data: bytes, reading: Reading) -> io.BytesIO:
    """The same file with only the parts that hold text, each measured before it is built in memory."""
    packed, allowance = io.BytesIO(), Allowance(len(data))
    with zipfile.ZipFile(io.BytesIO(data)) as given, zipfile.ZipFile(packed, "w") as made:
        parts = [part for part in given.infolist() if _PARTS.fullmatch(part.filename)]
        if not any(part.filename.startswith("word/document") for part in parts):
            raise Unreadable(
                f"It is a zip archive, a spreadsheet or another kind of file than Word's. {SAVE_AS}"
            )
        size = sum(part.file_size for part in parts)  # zipfile never unpacks more than this
        allowance.spend(size)
        if size > _MAX_XML:
            raise TooLarge(_TOO_LARGE)
        contents = {part.filename: given.open(part).read(part.file_size) for part in parts}
        if sum(xml.count(b"<") - xml.count(b"</") for xml in contents.values()) > _MAX_ELEMENTS:
            raise TooLarge(_TOO_LARGE)
        roots = {
            name: ElementTree.fromstring(xml, ElementTree.XMLParser(target=_Builder()))
            for name, xml in contents.items()
        }
        require_short(sum(len(t.text or "") for root in roots.values() for t in root.iterfind(".//{*}t")))
        styles, lists = Styles(roots.pop("word/styles.xml", None)), roots.pop("word/numbering.xml", None)
        for name, root in roots.items():
            if re.match(r"word/(?:document|footnotes|endnotes)", name):
                Part(root, styles, Numbering(lists, styles, reading), reading).rewrite(root)
            made.writestr(zipfile.ZipInfo(name), ElementTree.tostring(root, "utf-8"))
    return packed


class _Builder(ElementTree.TreeBuilder):
    depth = 0

    def doctype(self, *_: object) -> None:
        raise ValueError("it has a DOCTYPE")  # whose entities could expand to any size

    def start(self, tag: str, attrs: dict[str, str], /) -> ElementTree.Element:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise TooLarge("Its tables or boxes are nested too deeply. Save it as PDF.")
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> ElementTree.Element:
        self.depth -= 1
        return super().end(tag)
