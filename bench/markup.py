"""How reading Word, HTML, Markdown and text grows with the file. Run as `python -m bench.markup`."""

import argparse
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from wearer import WearerError, read_document

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.documents import word_file

USUAL = 40_000  # bytes of markup
PROSE = "The crabs were faster, t(28) = 2.20, p = .036, than the rest. "
ITEM = '<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>Clause</w:t></w:r></w:p>'
LISTS = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)
# For each ending: what comes first, what is repeated, and what comes last.
CASES = {
    "txt": [("", PROSE, "")],
    "md": [
        ("", f"{PROSE}*See* [1] and [this](https://example.org).\n\n", ""),
        *(
            ("a ", unit, "")
            for unit in ("[", "![", "[a] ", "[[a]", "[a](", "[a](b (", "[a](<", "*a ", "~~a ", "`a``", "<a ")
        ),
        ("<div>\n<a b=", " ", "c"),
        ("a|b\n-|-\n", "Crabs|20\n", ""),
        ("", "- [x] Count the crabs\n", ""),
    ],
    "html": [
        ("", f"<p>{PROSE}", ""),
        ("", "<div>a", ""),
        ("<table>", "<tr><td rowspan=2>a<td>b", ""),
        ("<ol reversed>", "<li>a", ""),
        ("", "<style>p .a{display:none}</style><p><b class=a>b</b>c", ""),
        ("<style>", "a{/*'", "</style>a"),
        ("<select>", "<option>a", ""),
    ],
    "docx": [
        ("", f"<w:p><w:r><w:t>{PROSE}</w:t></w:r></w:p>", ""),
        ("", ITEM, ""),
        ("<w:p><w:r>", "<w:t>a</w:t><w:br/>", "</w:r></w:p>"),
        ("<w:tbl>", f"<w:tr><w:tc>{ITEM}</w:tc><w:tc>{ITEM}</w:tc></w:tr>", "</w:tbl>"),
    ],
}


def reader(ending: str, case: tuple[str, str, str], size: int) -> Callable[[], object]:
    first, unit, last = case
    source = first + unit * (size // len(unit)) + last
    data = word_file(source, numbering=LISTS) if ending == "docx" else source.encode()
    return lambda: read_document(data, f"a.{ending}")


def seconds(read: Callable[[], object]) -> str:
    start = time.process_time()
    read()
    return f"{time.process_time() - start:6.2f} s"


def peak(read: Callable[[], object]) -> str:
    tracemalloc.start()
    read()
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{most / (1 << 20):6.1f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", action="store_true", help="the peak, for each format's first case")
    measure = peak if parser.parse_args().memory else seconds
    for ending, cases in CASES.items():
        reader(ending, cases[0], 1000)()  # for its imports
        for case in cases[: 1 if measure is peak else None]:
            try:
                figures = [measure(reader(ending, case, size)) for size in (USUAL, 10 * USUAL)]
            except WearerError as error:
                figures = [str(error)]
            print(f"{ending:5}{case[0] + case[1]!r:42.40}", *figures, flush=True)


if __name__ == "__main__":
    main()
