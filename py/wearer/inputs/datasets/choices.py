"""The wearer's choices of how a file is read, which overrule the loader's guesses."""

import codecs
import re
from collections.abc import Collection
from typing import Any, cast

from wearer.core import text
from wearer.core.shapes.hermits import FileReading, TableReading
from wearer.errors import Code, Refused, WrongCall, quoted

_ONE_OF = {"decimal_mark": (".", ","), "date_order": ("dmy", "mdy", "ymd")}
_TYPES = ("text", "number", "date")
_MOST_LEFT_OUT = 100_000
# Python's codecs also include transformations, such as base64 and punycode, that no file is saved in.
_CHARACTER_SETS = (
    *("ascii", "utf-8", "utf-16", "utf-32", "cp", "iso8859", "iso2022", "mac-", "koi8", "tis-"),
    *("shift_jis", "euc_", "gb", "big5", "johab"),
)


def read_choices(given: object) -> FileReading:
    """Checks what needs no file. `load` checks the names of sheets and columns."""
    choices = _checked({} if given is None else given, FileReading.__annotations__, "A file's `reading`")
    if "encoding" in choices:
        _check_encoding(choices["encoding"])
    if "sheets" in choices:
        if not _is_by_name(choices["sheets"]):
            raise WrongCall("`sheets` must give the choices for each sheet by its name.")
        choices["sheets"] = {
            name: _checked(each, TableReading.__annotations__, f"The choices for sheet {quoted(name)}")
            for name, each in choices["sheets"].items()
        }
    return cast(FileReading, choices)


def for_part(choices: FileReading, part: str) -> TableReading:
    own = choices.get("sheets", {}).get(part, {})
    merged = {**choices, **own, "types": choices.get("types", {}) | own.get("types", {})}
    return cast(TableReading, {key: merged[key] for key in TableReading.__annotations__ if key in merged})


def listed(names: Collection[object], most: int = 40) -> str:
    return text.listed([quoted(name, 60) for name in names], most, last=", ")


def _checked(given: object, known: Collection[str], what: str) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise WrongCall(f"{what} must be an object, with any of {listed(known)}.")
    if unknown := [key for key in given if key not in known]:
        raise WrongCall(f"{what} cannot have {listed(unknown)}. The choices are {listed(known)}.")
    choices = {key: value for key, value in given.items() if value is not None}
    for key, read in ("header_row", _typed_row), ("leave_out", _typed_rows):
        if isinstance(choices.get(key), str):
            choices[key] = read(choices[key])
    for key, allowed in _ONE_OF.items():
        if choices.get(key, allowed[0]) not in allowed:
            raise WrongCall(f"`{key}` must be one of {listed(allowed)}, not {quoted(choices[key])}.")
    if not _is_row(choices.get("header_row", 0), first=0):
        raise WrongCall("`header_row` must be a row's number, counted from 1, or 0 where there is no header.")
    rows = choices.get("leave_out", [])
    if not isinstance(rows, list) or not all(_is_row(row, first=1) for row in rows):
        raise WrongCall("`leave_out` must be a list of row numbers, counted from 1.")
    types = choices.get("types", {})
    if not _is_by_name(types) or any(kind not in _TYPES for kind in types.values()):
        raise WrongCall(f"`types` must give one of {listed(_TYPES)} for each column that it names.")
    return choices


def _typed_row(typed: str) -> int:
    if not re.fullmatch(r"\d{1,9}", typed.strip()):
        raise WrongCall(
            f"{quoted(typed, 40)} is not a row's number. Set `header_row` to one, or to 0 for none."
        )
    return int(typed)


def _typed_rows(typed: str) -> list[int]:
    """As a person writes them: 4, 8-9."""
    words = " ".join(typed.lower().split())
    if words == "none":
        return []
    rows: dict[int, None] = {}
    for piece in re.findall("[^ ,;]+", re.sub(" ?(?:[-\u2013\u2014:]|to) ?", "-", words)):
        span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", piece)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if not 1 <= first <= last:
            raise WrongCall(
                f"{quoted(piece, 40)} is not a row or a range of rows. Write `leave_out` as in 4, 8-9."
            )
        if len(rows) + last - first >= _MOST_LEFT_OUT:
            raise WrongCall(
                f"`leave_out` takes up to {_MOST_LEFT_OUT:,} rows. Remove more in the file itself."
            )
        rows |= dict.fromkeys(range(first, last + 1))
    return list(rows)


def _is_row(value: object, first: int) -> bool:
    return type(value) is int and first <= value < 1 << 31


def _is_by_name(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(key, str) for key in value)


def _check_encoding(name: object) -> None:
    if not isinstance(name, str):
        raise WrongCall("`encoding` must be a name, such as “cp1252”.")
    try:
        if codecs.lookup(name).name.startswith(_CHARACTER_SETS):
            return
    except (LookupError, ValueError):
        pass
    raise Refused(
        Code.BAD_DATASET,
        f"There is no encoding {quoted(name)}. Set `encoding` to one such as utf-8, utf-16, cp1250 to "
        "cp1258, iso8859-1 to iso8859-16, mac-roman, cp850, koi8-r, cp932, euc-jp, gb18030, big5 or cp949.",
    )


def for_each_file(given: object, count: int) -> list[FileReading | None]:
    """`given` holds the wearer's choices for all files, or a list with those for each. None says nothing."""
    each = given if isinstance(given, list) else [given] * count
    if len(each) != count:
        raise WrongCall(f"`reading` lists {len(each)} files, and {count} are attached. Give one for each.")
    return [None if reading is None else read_choices(reading) for reading in each]
