"""xlsx workbooks: a table for each sheet that has cells."""

import datetime
import re
import warnings
import zipfile
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from typing import IO, Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import WorkSheetParser

from wearer.core.text import megabytes
from wearer.errors import quoted
from wearer.inputs.datasets import MAX_DATASET, grid
from wearer.inputs.datasets.allowance import Allowance
from wearer.inputs.datasets.choices import for_part
from wearer.inputs.datasets.merged_cells import MergedCells, Numbered
from wearer.inputs.datasets.reader import CHUNK, Cell, Reading, Row, TooLarge, Unreadable
from wearer.inputs.datasets.table import Table
from wearer.inputs.datasets.workbook_archive import ROW, SHARED_STRING, Archive

_MAX_ROWS = 1 << 20  # Excel's own limit
# What openpyxl's streaming reader passes over in silence.
_UNSEEN = {
    re.compile(rb"(?:</f>|<f [^<>]*/>)(?:<v ?/>|<v></v>)?</c>"): (
        "Some formulas have no saved result and were read as NULL. "
        "If they should have one, open the file in a spreadsheet and save it."
    ),
    re.compile(rb'<(?:row|col) [^<>]*hidden="(?:1|true)"'): "Its hidden rows and columns were read too.",
}
# A sheet lists these after its rows, which is too late for a reader that streams.
_MERGED = re.compile(rb"""<(?:\w{1,9}:)?mergeCell ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")
_MERGED_COST = 250


class _Reader(ExcelReader):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], allowance: Allowance) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self.archive = Archive(file, allowance)

    def read_strings(self) -> None:
        self.archive.record = SHARED_STRING
        super().read_strings()
        self.archive.record = ROW


def read(reading: Reading) -> list[Table]:
    allowance = Allowance(reading.source.size)
    try:
        with reading.source.open() as file, warnings.catch_warnings(action="ignore"):
            with zipfile.ZipFile(file) as archive:
                merged = _inspect(archive, reading, allowance)
            reader = _Reader(file, allowance)
            with reader.archive:
                reader.read()
                return list(_tables(reader.wb.worksheets, merged, reading, allowance))
    except (Unreadable, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part
        raise Unreadable(
            f"It is not a readable xlsx workbook ({quoted(error, 80)}). Save it again as xlsx or CSV."
        ) from None


def _inspect(archive: zipfile.ZipFile, reading: Reading, allowance: Allowance) -> dict[str, set[str]]:
    """Gives each part's merged ranges."""
    merged: dict[str, set[str]] = defaultdict(set)
    parts = archive.infolist()
    if not any(part.filename.startswith("xl/") for part in parts):
        raise Unreadable(
            "It is a zip archive but not an xlsx workbook. Unpack it, or save it as xlsx or CSV."
        )
    # zipfile stops at a part's stated size, and only the two methods that xlsx allows inflate in steps.
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise ValueError("unusual compression")
    if (size := sum(part.file_size for part in parts)) > MAX_DATASET:
        raise TooLarge(
            f"It unpacks to {megabytes(size)}, and the limit is {megabytes(MAX_DATASET)}. Save it as CSV."
        )
    for part in parts:
        if not part.filename.startswith("xl/worksheets/"):
            continue
        allowance.spend(part.file_size)
        with archive.open(part) as xml:
            chunk = b""
            while more := xml.read(CHUNK):
                chunk = chunk[-300:] + more
                for pattern, warning in _UNSEEN.items():
                    if pattern.search(chunk):
                        reading.warn(warning)
                ranges = _MERGED.findall(chunk) if b"mergeCell " in chunk else []
                allowance.spend(_MERGED_COST * len(ranges))
                merged[part.filename].update(map(bytes.decode, ranges))
    return merged


def _tables(
    sheets: list[Any], merged: dict[str, set[str]], reading: Reading, allowance: Allowance
) -> Iterator[Table]:
    for at, sheet in enumerate(sheets):

        def reached(share: float, at: int = at) -> None:
            reading.reached((at + share) / len(sheets))

        table = Table(sheet.title, choices=for_part(reading.source.reading, sheet.title))
        numbers: deque[int] = deque()
        ranges = merged[sheet._worksheet_path]
        allowance.spend(_MERGED_COST * len(ranges))  # again, because many sheets can name one part
        read = MergedCells(ranges, table).read(_rows(sheet, reached, allowance))
        rows = _counted(read, allowance, numbers.append)
        if grid.fill(table, rows, False, iter(numbers.popleft, None)):
            if sheet.sheet_state != "visible":
                table.warn("It is hidden in the workbook, and a hermit can read it.")
            yield table


def _counted(
    rows: Iterator[Numbered], allowance: Allowance, numbered: Callable[[int], None]
) -> Iterator[Row]:
    """`numbered` is told the number of each row."""
    for number, row in rows:
        allowance.spend_on_text(sum(len(cell) for cell in row if isinstance(cell, str)))
        numbered(number)
        yield row


def _rows(sheet: Any, reached: Callable[[float], None], allowance: Allowance) -> Iterator[Numbered]:
    """One empty row stands for a gap of any length."""
    stated = sheet.max_row or _MAX_ROWS  # only for progress: some writers state too small a range
    last = width = 0
    for count, (number, cells) in enumerate(_stored_rows(sheet)):
        if max(number, count) > _MAX_ROWS:
            raise ValueError("too many rows")
        if number <= last:
            continue
        if number > last + 1:
            yield last + 1, []
        last = number
        reached(min(1, number / stated))
        filled = {cell["column"]: cell for cell in cells if cell["value"] is not None}
        extent = max(filled, default=0)
        width = max(width, extent)
        allowance.spend_on_cells(width if filled else 0)
        row: list[Cell] = [""] * extent
        for column, cell in filled.items():
            row[column - 1] = _cell(ReadOnlyCell(sheet, **cell))
        yield number, row


def _stored_rows(sheet: Any) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """Not `iter_rows`, which makes up every row and cell before the last address, however far off that is."""
    book = sheet.parent
    with sheet._get_source() as xml:
        yield from WorkSheetParser(
            xml,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        ).parse()


def _cell(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, datetime.datetime):
        has_time = value.time() != datetime.time() or "h" in cell.number_format.lower()
        return str(value if has_time else value.date())
    if isinstance(value, datetime.timedelta):
        seconds = round(abs(value.total_seconds()))
        return f"{'-' * (value.days < 0)}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # a code, shown with its leading zeros
    return value if isinstance(value, int | float) else str(value)
