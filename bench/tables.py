"""How the time and memory of reading tables grow with their size. Run as `python -m bench.tables`."""

import io
import time
import tracemalloc
from collections.abc import Callable

import openpyxl
from openpyxl.worksheet.table import Table

from wearer.inputs.datasets import Source
from wearer.inputs.datasets.load import load

USUAL = 2000  # rows


def lines(header: str, row: str) -> Callable[[int], bytes]:
    return lambda rows: "\n".join([header, *(row.format(n, n % 97) for n in range(rows))]).encode()


def declared(rows: int) -> bytes:
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["item", "share"])
    for n in range(rows):
        book.active.append([f"i{n}", n % 97 / 100])
        book.active.cell(n + 2, 2).number_format = "0%"
    book.active.add_table(Table(displayName="Shares", ref=f"A1:B{rows + 1}"))
    book.save(file)
    return file.getvalue()


FILES = {
    "plain": lines("item,n", "i{},{}"),
    "gaps": lines("item,n", "i{0},{1}\n\nj{0},{1}"),
    "stacked": lambda rows: b"\n\n\n".join(lines(f"item,n{n}", "i{},{}")(100) for n in range(rows // 100)),
    "side by side": lines("item,n,,item,m", "i{0},{1},,j{0},{1}"),
    "durations": lines("item,worked", "i{},{}:30"),
    "declared xlsx": declared,
}


def measure(data: bytes) -> str:
    def read() -> None:
        load([Source("t", len(data), lambda: io.BytesIO(data))], lambda done, total: None).connection.close()

    start = time.process_time()
    read()
    seconds = time.process_time() - start
    tracemalloc.start()
    read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds:.2f} s, {peak / 2**20:.1f} MB"


if __name__ == "__main__":
    for name, make in FILES.items():
        print(name, *(measure(make(rows)) for rows in (USUAL, 10 * USUAL)), sep=" | ")
