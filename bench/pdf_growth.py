"""How reading a PDF grows with what is on a page, and with its pages. Run as `python -m bench.pdf_growth`."""

import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from wearer import read_document

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.documents import as_pdf
from support.pdf_page import one_page, shown

ROW = ["3 May", "Card payment", "120.00", "", "880.00"]
PROSE = "The crabs were faster, t(28) = 2.20, p = .036, than the rest of the animals in the pool. " * 8


def words(count: int, after: str = "") -> bytes:
    places = ((10 + n % 50 * 11, 780 - n // 50 * 7) for n in range(count))
    return bytes(one_page("".join(shown("crab", x, y, 4) + after.format(x=x, y=y - 2) for x, y in places)))


# What makes each file, and its usual size.
CASES: dict[str, tuple[Callable[[int], bytes], int]] = {
    "paragraphs": (lambda count: as_pdf([PROSE] * count), 60),
    "words on a page": (words, 500),
    "ruled words": (lambda count: words(count, "\n{x} {y} 9 0.5 re\nf\n"), 500),
    "rows of a table": (lambda count: as_pdf([("table", [ROW] * 40)] * (count // 40), columns=1), 200),
    "overprints": (lambda count: one_page(shown("crab") * count), 500),
    "backgrounds": (lambda count: one_page(f"1 g 0 0 612 792 re f 0 g {shown('crab')}" * count), 100),
    "lines of a chart": (lambda count: one_page(shown("crab") + "\n1 1 m 2 9 l S" * count), 50_000),
}


def main() -> None:
    read_document(words(1), "a.pdf")  # for its imports
    for name, (make, usual) in CASES.items():
        figures = []
        for data in make(usual), make(10 * usual):
            start = time.process_time()
            read_document(data, "a.pdf")
            figures.append(f"{time.process_time() - start:6.2f} s")
            if "--memory" in sys.argv:
                tracemalloc.start()
                read_document(data, "a.pdf")
                figures.append(f"{tracemalloc.get_traced_memory()[1] / (1 << 20):6.1f} MB")
                tracemalloc.stop()
        print(f"{name:18}", *figures, flush=True)


if __name__ == "__main__":
    main()
