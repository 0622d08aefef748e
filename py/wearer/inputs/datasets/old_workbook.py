"""xls workbooks, which Excel saved until 2007."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from wearer.errors import quoted
from wearer.inputs.datasets.allowance import Allowance
from wearer.inputs.datasets.cells import HIDDEN_CELLS, Cells, Stored, StoredRow, amended
from wearer.inputs.datasets.reader import Reading, Unreadable
from wearer.inputs.datasets.sheet import Sheet
from wearer.inputs.datasets.table import Table


def read(reading: Reading) -> list[Table]:
    with reading.source.open() as file:
        data = file.read()
    try:
        with xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        ) as book:
            return list(_tables(book, reading))
    except (Unreadable, MemoryError):
        raise
    except Exception as error:  # xlrd has no one error for a damaged file
        raise Unreadable(
            f"It is not a readable xls workbook ({quoted(error, 80)}). Save it as xlsx without a password."
        ) from None


def _tables(book: Any, reading: Reading) -> Iterator[Table]:
    allowance = Allowance(reading.source.size)
    for at in range(book.nsheets):
        sheet = book.sheet_by_index(at)
        allowance.spend_on_cells(sheet.nrows + sum(map(sheet.row_len, range(sheet.nrows))))
        if any(line.hidden for line in [*sheet.rowinfo_map.values(), *sheet.colinfo_map.values()]):
            reading.warn(HIDDEN_CELLS)
        merged = [(left + 1, top + 1, right, bottom) for top, bottom, left, right in sheet.merged_cells]
        cells = Cells(Sheet(reading, sheet.name), allowance)
        yield from cells.tables(_rows(sheet), merged, [], bool(sheet.visibility))
        book.unload_sheet(at)
        reading.reached((at + 1) / book.nsheets)


def _rows(sheet: Any) -> Iterator[StoredRow]:
    empty = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
    for row in range(sheet.nrows):
        filled = (at for at, kind in enumerate(sheet.row_types(row)) if kind not in empty)
        yield row + 1, {at: _stored(sheet, row, at) for at in filled}


def _stored(sheet: Any, row: int, at: int) -> Stored:
    """With the value that openpyxl gives for the same cell of an xlsx."""
    book, cell = sheet.book, sheet.cell(row, at)
    style, value = book.xf_list[cell.xf_index], cell.value
    known = book.format_map.get(style.format_key)
    form = (known and known.format_str) or BUILTIN_FORMATS.get(style.format_key, "")
    if cell.ctype == xlrd.XL_CELL_ERROR:
        value = xlrd.error_text_from_code.get(value, "#N/A")
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif cell.ctype == xlrd.XL_CELL_DATE or (isinstance(value, float) and is_timedelta_format(form)):
        try:
            value = from_excel(
                value, MAC_EPOCH if book.datemode else WINDOWS_EPOCH, is_timedelta_format(form)
            )
        except (OverflowError, ValueError):
            value = "#VALUE!"
    elif isinstance(value, float) and value.is_integer() and abs(value) < 1e17:
        value = int(value)
    elif runs := sheet.rich_text_runlist_map.get((row, at)):
        spans = pairwise([(0, style.font_index), *runs, (len(value), 0)])
        value = amended([(value[start:end], _is_struck(book, font)) for (start, font), (end, _) in spans])
    return Stored(value, form, _is_struck(book, style.font_index))


def _is_struck(book: Any, font: int) -> bool:
    return font < len(book.font_list) and bool(book.font_list[font].struck_out)
