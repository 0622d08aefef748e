"""CSV, TSV and their relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from wearer.inputs.datasets import MAX_DATASET
from wearer.inputs.datasets.decoding import encoding_for
from wearer.inputs.datasets.numbers import is_number
from wearer.inputs.datasets.reader import Reading, Unreadable
from wearer.inputs.datasets.sheet import Sheet
from wearer.inputs.datasets.table import Table

_SEPARATORS = "\t;|,"  # in a tie the comma loses, as it is the likeliest to be part of a value
_NONE = "\x1f"  # for a file of one column
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?\s*', re.I)  # Excel's hint


def read(reading: Reading) -> list[Table]:
    csv.field_size_limit(MAX_DATASET)
    return _read(reading, encoding_for(reading), quotes=True)


def _read(reading: Reading, encoding: str, quotes: bool) -> list[Table]:
    with io.TextIOWrapper(reading.open(), encoding, newline="") as text:
        lines = chain.from_iterable(_stretches(text))
        head = list(islice(lines, 200)) or [""]
        if declared := _DECLARED.fullmatch(head[0]):
            separator, head[0] = declared[1], "\n"
        elif reading.expected and head[0].strip(' "\r\n').casefold() == reading.expected.casefold():
            separator = _NONE
        else:
            separator = _separator(head)
        # Without `strict`, a stray quote silently swallows the rows after it.
        rows = csv.reader(
            chain(head, lines),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        sheet = Sheet(reading, encoding=encoding, usual_mark="." if separator == "," else None)
        try:
            return sheet.tables(enumerate(rows, 1))
        except csv.Error:
            if separator == "\t" and quotes:  # databases write TSV with no quoting at all
                reading.warn(f"Its quotes were kept as text: they do not pair up by line {rows.line_num:,}.")
                return _read(reading, encoding, quotes=False)
            raise Unreadable(
                f"A quoted value at or before line {rows.line_num:,} does not end properly. "
                'Close its quotes, and write a quote inside it as "".'
            ) from None


def _stretches(text: io.TextIOWrapper) -> Iterator[io.StringIO]:
    """Whole lines, without byte-order marks: files that were joined end to end have one each."""
    while stretch := text.read(1 << 14) + text.readline():
        yield io.StringIO(stretch.replace("\ufeff", ""), newline="")


def _separator(head: list[str]) -> str:
    """The one that splits rows most often and most evenly. csv.Sniffer trips on titles and decimal commas."""
    lines = [line for line in head if line.strip()]
    if len(lines) > 1 and set(lines[0]).isdisjoint(_SEPARATORS) and all(map(is_number, lines[1:])):
        return _NONE
    best, best_score = _NONE, (0.0, 0.0)
    for separator in _SEPARATORS:
        widths = [len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True)]
        split = Counter(width for width in widths if width > 1)
        if split and (widths[0] > 1 or split.total() * 2 >= len(widths) or min(widths[-2:]) > 1):
            score = (split.total() / len(widths), max(split.values()) / len(widths))
            if score > best_score:
                best, best_score = separator, score
    return best
