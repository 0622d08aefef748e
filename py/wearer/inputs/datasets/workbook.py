"""xlsx workbooks."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from typing import IO, Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles import cell_style
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import INLINE_STRING, WorkSheetParser
from openpyxl.xml.constants import ARC_CONTENT_TYPES, ARC_STYLE, SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import fromstring, iterparse

from wearer.core.text import megabytes
from wearer.errors import quoted
from wearer.inputs.datasets import MAX_DATASET
from wearer.inputs.datasets.allowance import Allowance
from wearer.inputs.datasets.cells import HIDDEN_CELLS, Amended, Cells, Stored, StoredRow, amended
from wearer.inputs.datasets.declared import Declared
from wearer.inputs.datasets.edition import Edition
from wearer.inputs.datasets.merged_cells import Range
from wearer.inputs.datasets.reader import CHUNK, Reading, TooLarge, Unreadable
from wearer.inputs.datasets.sheet import Sheet
from wearer.inputs.datasets.table import Table
from wearer.inputs.datasets.workbook_archive import ROW, SHARED_STRING, Archive

_MAX_ROWS = 1 << 20  # Excel's own limit
# What openpyxl's streaming reader passes over in silence.
_UNSEEN = {
    re.compile(rb"(?:</f>|<f [^<>]*/>)(?:<v ?/>|<v></v>)?</c>"): (
        "Some formulas have no saved result and were read as NULL. "
        "If they should have one, open the file in a spreadsheet and save it."
    ),
    re.compile(rb'<(?:\w{1,9}:)?(?:row|col) [^<>]*hidden="(?:1|true)"'): HIDDEN_CELLS,
}
# A sheet lists these after its rows, which is too late for a reader that streams.
_MERGED = re.compile(rb"""<(?:\w{1,9}:)?mergeCell ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")
_MERGED_COST = 250
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")  # of a character that XML cannot hold
_NS = f"{{{SHEET_MAIN_NS}}}"

# It prints of a missing style before it raises, which would spoil --json. Redirecting would hit all threads.
cell_style.print = lambda *words: None


def read(reading: Reading) -> list[Table]:
    allowance = Allowance(reading.source.size)
    try:
        with reading.source.open() as file, zipfile.ZipFile(file) as plain:
            _check(plain)
            reader = _Reader(file, allowance, reading.edition)
            with reader.archive, warnings.catch_warnings(action="ignore"):
                reader.read()
                return list(_tables(reader, plain, reading, allowance))
    except (Unreadable, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part
        raise Unreadable(
            f"It is not a readable xlsx workbook ({quoted(error, 80)}). Save it again as xlsx or CSV."
        ) from None


def _check(archive: zipfile.ZipFile) -> None:
    parts, names = archive.infolist(), archive.namelist()
    # zipfile stops at a part's stated size, and only the two methods that xlsx allows inflate in steps.
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise ValueError("unusual compression")
    if (size := sum(part.file_size for part in parts)) > MAX_DATASET:
        raise TooLarge(
            f"It unpacks to {megabytes(size)}, and the limit is {megabytes(MAX_DATASET)}. Save it as CSV."
        )
    if "content.xml" in names:
        raise Unreadable("It is an OpenDocument file, such as an ods. Save it as xlsx or CSV.")
    if ARC_CONTENT_TYPES not in names:
        raise Unreadable(
            "It is a zip archive but not an xlsx workbook. Unpack it, or save it as xlsx or CSV."
        )


class _Reader(ExcelReader):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], allowance: Allowance, edition: Edition) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self.archive = Archive(file, allowance)
        self.edition = edition

    def read(self) -> None:
        """Only what cells need, from wherever the workbook says that it is."""
        self.read_manifest()
        self.read_workbook()
        book = self.parser.workbook_part_name
        listed = self.package.find(SHARED_STRINGS)
        for path in self.related(book, "sharedStrings")[:1] or ([listed.PartName[1:]] if listed else []):
            self._read_strings(path)
        for path in self.related(book, "styles")[:1]:
            if path != ARC_STYLE and self.edition.revises():
                self.archive.moved[ARC_STYLE] = path
        apply_stylesheet(self.archive, self.wb)
        self.read_worksheets()

    def related(self, part: str, kind: str) -> list[str]:
        if (path := get_rels_path(part)) not in self.archive.NameToInfo:
            return []
        targets = (
            each.target for each in get_dependents(self.archive, path) if each.Type.endswith(f"/{kind}")
        )
        return [target for target in targets if target in self.archive.NameToInfo]

    def _read_strings(self, path: str) -> None:
        self.archive.record = SHARED_STRING
        with self.archive.open(path) as xml:
            for _, element in iterparse(xml):
                if element.tag == f"{_NS}si":
                    self.shared_strings.append(self.text(element))
                    element.clear()
        self.archive.record = ROW

    def text(self, element: Any) -> str | Amended:
        """openpyxl's own reading loses what is struck, and which escapes are meant as text."""
        runs = [(element.findtext(f"{_NS}t", ""), False)]
        for run in element.findall(f"{_NS}r"):
            strike = run.find(f"{_NS}rPr/{_NS}strike")
            runs.append(
                (run.findtext(f"{_NS}t", ""), strike is not None and strike.get("val") not in ("0", "false"))
            )
        return amended([(self.unescaped(text), struck) for text, struck in runs])

    def unescaped(self, text: str) -> str:
        if not (_ESCAPE.search(text) and self.edition.revises()):
            return text.replace("_x005F_", "_")
        text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text).replace("\r\n", "\n")
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """Not `iter_rows`, which makes up every row and cell before the last address, however far off that is."""

    def __init__(self, xml: IO[bytes], reader: _Reader) -> None:
        book, self._reader = reader.wb, reader
        super().__init__(
            xml, reader.shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats
        )

    def parse_cell(self, element: Any) -> Any:
        kind = element.get("t")
        if kind == "inlineStr" and (inline := element.find(INLINE_STRING)) is not None:
            element.remove(inline)
            return super().parse_cell(element) | {"value": self._reader.text(inline)}
        cell = super().parse_cell(element)
        if kind == "str" and cell["value"]:
            cell["value"] = self._reader.unescaped(cell["value"])
        return cell


def _tables(
    reader: _Reader, plain: zipfile.ZipFile, reading: Reading, allowance: Allowance
) -> Iterator[Table]:
    sheets = reader.wb.worksheets
    for at, sheet in enumerate(sheets):

        def reached(share: float, at: int = at) -> None:
            reading.reached((at + share) / len(sheets))

        path = sheet._worksheet_path
        merged = _inspect(plain, path, reading, allowance)
        declared = [
            _declared(fromstring(reader.archive.read(part))) for part in reader.related(path, "table")
        ]
        cells = Cells(Sheet(reading, sheet.title), allowance)
        yield from cells.tables(
            _rows(sheet, reader, reached), merged, declared, sheet.sheet_state != "visible"
        )


def _inspect(archive: zipfile.ZipFile, path: str, reading: Reading, allowance: Allowance) -> set[Range]:
    """Gives a sheet's merged ranges."""
    merged: set[Range] = set()
    allowance.spend(archive.getinfo(path).file_size)
    with archive.open(path) as xml:
        chunk = b""
        while more := xml.read(CHUNK):
            chunk = chunk[-300:] + more
            for pattern, warning in _UNSEEN.items():
                if pattern.search(chunk):
                    reading.warn(warning)
            ranges = _MERGED.findall(chunk) if b"mergeCell " in chunk else []
            allowance.spend(2 * _MERGED_COST * len(ranges))
            merged.update(range_boundaries(each.decode()) for each in ranges)
    return merged


def _declared(table: Any) -> Declared:
    left, top, right, bottom = range_boundaries(table.get("ref"))
    has_header, has_totals = table.get("headerRowCount") != "0", table.get("totalsRowCount", "0") != "0"
    return Declared(
        top or 1,
        left or 1,
        bottom or _MAX_ROWS,
        right or 1 << 14,
        table.get("displayName", ""),
        has_header,
        has_totals,
    )


def _rows(sheet: Any, reader: _Reader, reached: Callable[[float], None]) -> Iterator[StoredRow]:
    @cache
    def style(number: int) -> tuple[str, bool]:
        cell = ReadOnlyCell(sheet, 1, 1, None, style_id=number or 0)
        try:
            return cell.number_format, bool(cell.font.strike)
        except IndexError:  # some writers name styles that they leave out
            return "", False

    stated = sheet.max_row or _MAX_ROWS  # only for progress: some writers state too small a range
    with sheet._get_source() as xml:
        for count, (number, cells) in enumerate(_Parser(xml, reader).parse()):
            if max(number, count) > _MAX_ROWS:
                raise ValueError("too many rows")
            reached(min(1, number / stated))
            filled = (cell for cell in cells if cell["value"] is not None)
            yield (
                number,
                {cell["column"] - 1: Stored(cell["value"], *style(cell["style_id"])) for cell in filled},
            )
