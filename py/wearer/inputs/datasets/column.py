"""One column's type, decided from all of its values."""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from typing import cast

from wearer.core.shapes.hermits import TableReading
from wearer.core.text import counted
from wearer.errors import quoted
from wearer.inputs.datasets.choices import listed
from wearer.inputs.datasets.dates import Dates
from wearer.inputs.datasets.findings import Warn
from wearer.inputs.datasets.numbers import MAX_DIGITS, MISSING, Number, read_number, unguarded
from wearer.inputs.datasets.reader import Cell, Row

# Most batches hold only plain numbers. One match over the joined cells clears them all.
_WHOLE = rf"-?(?:[1-9][0-9]{{0,{MAX_DIGITS - 1}}}+|0)"
_INTEGERS = re.compile(rf"(?:{_WHOLE}\n|\n)*+")
_DECIMALS = {mark: re.compile(rf"(?:{_WHOLE}(?:[{mark}][0-9]++\n|\n)|\n)*+") for mark in ".,"}
# A mark that cannot be separating thousands.
_DECIDING = {m: re.compile(rf"[{m}](?![0-9]{{3}}\n)|(?<![0-9])0[{m}]|[0-9]{{4}}[{m}]") for m in ".,"}
_THOUSAND = re.compile(r"[0-9]{4}")
_CODE = re.compile(r"(?=.*[0-9])\+?[0-9A-Za-z]+(?:[-_./:][0-9A-Za-z]+)*")
_CODE_OR_POWER = re.compile(r"[0-9]+[eE][0-9]+")
_CUT_SHORT = re.compile(r"[0-9][.,][0-9]{1,5}E\+1[1-9]")  # how Excel saves a long id
_VERSION_NAME = re.compile(r"(?<![a-z])(?:versi[oó]ne?s?|ver|release|firmware)(?![a-z])", re.I)
_TENTHS = re.compile(r"^([0-9]{1,2}\.[1-9])(0?)$", re.M)
_ONE_DECIMAL = re.compile(r"\.[1-9]\n")
_WITH_UNIT = re.compile(r"-?[0-9][0-9., ]*(?: [^\W\d]{1,3}\.?|[kKMm]|bn|[km]?[gml])")
_LEADING_ZEROS = re.compile(r"^([-+]?)0+(?=[0-9])")

# A batch of cells as it waits. One string, a cell to a line, is many times quicker to store and search.
Packed = str | Row


class Column:
    def __init__(self, name: str, choices: TableReading | None = None) -> None:
        choices = choices or {}
        self.name = name
        self.type = "TEXT"
        self._wanted = choices.get("types", {}).get(name)
        self.dates = Dates(choices.get("date_order"), surely=self._wanted == "date")
        # The decimal marks under which every value so far is a number.
        self.marks: set[str] = set(choices.get("decimal_mark", ".,"))
        self.mark = "."
        self._fractions: set[str] = set()  # the marks under which some value is not whole
        self._numbers = 0
        self._strays: Counter[str] = Counter()  # values that are no number
        self._plain = True  # every value is a string that float() reads, but for its decimal mark
        self._doubtful = ""  # a value that differs by the mark
        self._padded = False  # one such ends in 0
        self._bare: set[bool] = set()  # for whole numbers without a separator, whether they reach 1000
        self._units: set[str] = set()
        self._missing: set[str] = set()
        self._obstacle: str | None = None  # the value that made this a column of text
        self._power = ""  # a value such as 12E3
        self._cut_short = ""
        self._measured = False  # some value has decimals, so 12E3 beside it is no code
        self._unguarded = False  # some number is not marked as text
        self._tenths: set[tuple[str, str]] = set()

    @property
    def is_margin(self) -> bool:
        return not (self.name or self._numbers or self._strays or self._obstacle or self._missing - {""})

    @property
    def has_figures(self) -> bool:
        return self._numbers * 2 >= max(1, self._strays.total())

    @property
    def has_words(self) -> bool:
        return bool(self._strays or self._obstacle)

    @property
    def mark_mattered(self) -> bool:
        return self.type != "TEXT" and bool(self._doubtful or (self._measured and len(self.marks) == 1))

    def observe(self, cells: Row) -> Packed:
        packed = pack(cells)
        joined = packed + "\n" if isinstance(packed, str) else None
        if self._obstacle is None and self._wanted != "date":
            if joined is not None and self._observe_plain(joined):
                self._numbers += len(cells) - cells.count("")
                self._note_tenths(joined)
                return packed
            self._observe_each(cells)
            self._note_tenths(joined or "")
        if self._wanted == "date" or (self.has_words and not self._wanted):
            self.dates.observe(cells, joined)
        return packed

    def _observe_each(self, cells: Row) -> None:
        self._plain = False
        for cell, times in Counter(cells).items():
            if cell is None:
                continue
            if isinstance(cell, str) and cell.strip().lower() in MISSING:
                self._missing.add(cell.strip())
            elif self._admit(cell):
                self._numbers += times
            else:
                self._strays[text := _text(cell)[:200]] += times
                # A code, or a number in another unit or notation, would be lost as NULL.
                if not self._wanted and (_CODE.fullmatch(unguarded(text)) or read_number(text)):
                    self._obstacle = self._obstacle or text
        if not self._wanted and self._strays.total() > max(50, self._numbers):
            self._obstacle = self._obstacle or next(iter(self._strays))

    def _observe_plain(self, joined: str) -> bool:
        if not _INTEGERS.fullmatch(joined):
            mark = "." if "." in joined else ","
            if mark not in self.marks or not _DECIMALS[mark].fullmatch(joined):
                return False
            if self.marks != {mark} and not _DECIDING[mark].search(joined):
                return False
            self.marks = {mark}
            self._fractions.add(mark)
            self._measured = True
        elif True not in self._bare and joined.strip():
            self._bare.add(bool(_THOUSAND.search(joined)))
        self._unguarded = self._unguarded or bool(joined.strip())
        return True

    def _note_tenths(self, joined: str) -> None:
        if self._measured and (self._numbers < 1000 or _ONE_DECIMAL.search(joined)):
            self._tenths.update(_TENTHS.findall(joined))

    def _read(self, text: str) -> Number | None:
        return read_number(_LEADING_ZEROS.sub(r"\1", unguarded(text)) if self._wanted else text)

    def _admit(self, cell: str | int | float) -> bool:
        if not isinstance(cell, str):
            self._unguarded = True
            if isinstance(cell, int):
                self._bare.add(False)  # it has no spelling to go by
                return len(str(abs(cell))) <= MAX_DIGITS
            self._fractions |= {".", ","}
            return math.isfinite(cell)
        number = self._read(cell)
        if not number or not self.marks & number.values.keys():
            return False
        if number.unit and self._units - {number.unit} and not self._wanted:
            return False
        self._units |= {number.unit} - {""}
        self.marks &= number.values.keys()
        fractions = {mark for mark, value in number.values.items() if isinstance(value, float)}
        self._fractions |= fractions
        self._unguarded = self._unguarded or cell[0] not in "='" or not unguarded(cell).isdigit()
        if len(set(number.values.values())) > 1:
            self._doubtful = self._doubtful or cell
            self._padded = self._padded or bool(re.search(r"[.,][0-9]{2}0", cell))
        elif not fractions:
            self._bare.add(bool(_THOUSAND.search(cell)))
        elif _CODE_OR_POWER.fullmatch(cell):
            self._power = self._power or cell
        else:
            self._measured = True
            self._cut_short = self._cut_short or (cell if _CUT_SHORT.fullmatch(cell) else "")
        return True

    def shown_mark(self) -> set[str]:
        """The decimal mark that this column proves, if any."""
        numbers = self.has_figures and not self._obstacle and self._wanted != "text"
        return self.marks if numbers and len(self.marks) == 1 else set()

    def likely_mark(self, around: set[str], usual: str | None) -> tuple[str | None, str]:
        """The decimal mark, and what it goes by where that leaves a doubt. None if nothing tells."""
        if len(self.marks) == 1 or not self._doubtful:
            return max(self.marks), ""
        written, other = ".," if "." in self._doubtful else ",."
        # Whoever writes 1.200 for a decimal also writes 950.000.
        grouped = self._bare == {False}
        if usual == written:
            if around - {usual}:
                return None, ""
            return usual, "the file's format" if grouped else ""
        if len(around) == 1:
            return min(around), "the other columns"
        if grouped:
            return other, "" if self._padded and usual == other else "the other values"
        return (usual, "the file's format") if usual and not around else (None, "")

    def settle(self, around: set[str], usual: str | None, warn: Warn, orders: Sequence[str] = ()) -> None:
        """Other columns prove the marks in `around` and the date `orders`. The format implies `usual`."""
        name = f"Column {quoted(self.name, 60)}"
        if self._wanted == "text":
            return
        if self._wanted == "date" or (self.dates.found and self._numbers < self._strays.total()):
            self.dates.settle(name, set(orders), warn)
            return
        if self._wanted != "number":
            long_id = self._unguarded and (self._obstacle or "").isdigit()
            marked_as_text = not self._unguarded and (self._obstacle or not self._strays)
            with_unit = sum(times for text, times in self._strays.items() if _WITH_UNIT.fullmatch(text))
            amounts = self.has_figures or long_id or with_unit * 2 > self._strays.total()
            if (marked_as_text and self._numbers) or not amounts:
                return
            if cause := self._why_text():
                warn(
                    f"{name} stays text, because {cause}. It cannot be summed or ranked as it is.",
                    "kept_as_text",
                )
                return
        if self._settle_mark(name, around, usual, warn):
            self.type = "REAL" if self.mark in self._fractions else "INTEGER"
            self._report(name, warn)

    def _why_text(self) -> str:
        strays = self._strays.total()
        if self._obstacle and _CODE.fullmatch(unguarded(self._obstacle)):
            return f"{quoted(self._obstacle, 40)} looks like a code, which a number would change"
        if self._obstacle or strays * 2 > self._numbers or strays > max(2, self._numbers // 10):
            return f"{quoted(self._obstacle or next(iter(self._strays)), 40)} is not a number like the others"
        if self._power and not self._measured:
            return f"{quoted(self._power)} looks like a code, which a number would change"
        if _VERSION_NAME.search(self.name) and any(zero for _, zero in self._tenths):
            return "it looks like versions, of which 1.10 is not 1.1"
        return ""

    def _settle_mark(self, name: str, around: set[str], usual: str | None, warn: Warn) -> bool:
        mark, ground = self.likely_mark(around, usual)
        if mark is None and self._wanted:
            mark, ground = ".", "the commoner mark"
        self.mark = mark or "."
        if (ground or not mark) and (number := self._read(self._doubtful)):
            value, (low, high) = quoted(self._doubtful), sorted(number.values.values())
            if mark:
                warn(f"{name}: {value} was read as {number.values[mark]}, going by {ground}.", "guessed_mark")
            else:
                warn(
                    f"{name} stays text, because {value} could be {low} or {high}. "
                    "It cannot be summed or ranked as it is.",
                    "unknown_mark",
                )
        return mark is not None

    def _report(self, name: str, warn: Warn) -> None:
        if self._units:
            warn(f"{name} was read as numbers, without its {listed(sorted(self._units))}.")
        if markers := sorted(self._missing - {""}):
            warn(f"{name} was read as numbers, with NULL for {listed(markers[:5])}.")
        strays = f"{counted(self._strays.total(), 'other value')}: {listed(self._strays, 5)}"
        if self._strays and self._wanted:
            warn(f"{name} was read as numbers, with NULL for {strays}. Sums and averages leave that out.")
        elif self._strays:
            warn(
                f"{name} was read as numbers, with text for {strays}. A sum that meets text is refused.",
                "text_among_numbers",
            )
        if self._cut_short:
            warn(f"{name} has {quoted(self._cut_short)}. If that is an id, a spreadsheet has cut its digits.")
        merged = sorted(short for short, zero in self._tenths if zero and (short, "") in self._tenths)
        if merged and not self._wanted:
            warn(
                f"{name} has both {merged[0]} and {merged[0]}0, which were read as the same number.",
                "merged_numbers",
            )

    def convert(self, packed: Packed, keep_empty: bool) -> Row:
        cells: Row
        if self.type == "TEXT":
            if isinstance(packed, str):
                cells = _as_seen(packed).split("\n")
            else:
                cells = [None if cell is None else _as_seen(_text(cell)) for cell in packed]
            if self.dates.rewrites:
                return _each(self.dates.convert, cells)
            return cells if keep_empty or all(cells) else [cell or None for cell in cells]
        if self._plain and isinstance(packed, str):
            texts = packed.replace(",", ".").split("\n")
            kind = float if self.type == "REAL" else int
            return list(map(kind, texts)) if all(texts) else [kind(text) if text else None for text in texts]
        return _each(self._value, unpack(packed))

    def _value(self, cell: Cell) -> Cell:
        if cell is not None and (text := _text(cell))[:200] in self._strays:
            # As NULL it would drop out of every sum unseen, so only the wearer may choose that.
            return None if self._wanted else _as_seen(text)
        if not isinstance(cell, str):
            return cell
        number = self._read(cell)
        return number.values.get(self.mark) if number else None


def pack(cells: Row) -> Packed:
    try:
        joined = "\n".join(cast(Sequence[str], cells))
    except TypeError:
        return cells
    return joined if joined.count("\n") == len(cells) - 1 else cells


def unpack(packed: Packed) -> Row:
    return packed.split("\n") if isinstance(packed, str) else packed


def _each(convert: Callable[[Cell], Cell], cells: Row) -> Row:
    values = {cell: convert(cell) for cell in set(cells)}
    return [values[cell] for cell in cells]


def _as_seen(text: str) -> str:
    """Values that look the same in a spreadsheet must be equal in WHERE and GROUP BY."""
    return unicodedata.normalize("NFC", unguarded(text).replace("\u00a0", " "))


def _text(cell: str | int | float) -> str:
    return cell if isinstance(cell, str) else json.dumps(cell)
