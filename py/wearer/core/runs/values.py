"""One named input's value, from a program's own types or from text as a person writes it."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from wearer.core.cards.inputs import choice_in
from wearer.core.shapes.forms import InputDocument, InputField, InputKind
from wearer.core.text import as_text, listed, parse_json
from wearer.errors import quoted

_TRUTHS = dict.fromkeys(("true", "yes", "y", "on", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "n", "off", "0"), False)
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]{1,15}(\.[0-9]+)?")
_WITH_A_POINT = ("£", "$", "US$", "GBP", "USD")  # money that is never written with a decimal comma
_FILE_NAME = re.compile(r"[^\n]{0,300}\S\.(pdf|docx?|odt|rtf|txt|md|markdown|html?|csv)", re.I)


class Unreadable(ValueError):
    """Its words follow the input's name."""


def is_blank(value: object) -> bool:
    return value is None or value == [] or (isinstance(value, str) and not value.strip())


def read_value(field: InputField, value: object) -> Any:
    """As JSON, and as the hermit gets it. Raises Unreadable."""
    if field["kind"] == "choice":
        return _choice(field["choices"], _words(value))
    read = _READERS[field["kind"]](value)
    if field["kind"] in ("number", "integer"):
        if field["minimum"] is not None and read < field["minimum"]:
            raise Unreadable(f"must be at least {field['minimum']}, and is {read}.")
        if field["maximum"] is not None and read > field["maximum"]:
            raise Unreadable(f"must be at most {field['maximum']}, and is {read}.")
    return read


def _choice(choices: Sequence[Any], words: str) -> Any:
    if (choice := choice_in(choices, words)) is None:
        offered = listed([quoted(as_text(each), 40) for each in choices], last=" or ")
        raise Unreadable(f"must be {offered}, and is {quoted(words)}.")
    return choice


def _words(value: Any) -> str:
    return as_text(value["text"] if _is_document(value) else value).strip()


def _is_document(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("text"), str)


def _text(value: Any) -> str:
    if _is_document(value):
        return str(value["text"])
    if isinstance(value, list | dict):
        raise Unreadable("must be text.")
    return as_text(value)


def _number(value: object) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < math.inf:
        return value
    words = _words(value)
    if plain := _PLAIN_NUMBER.fullmatch(words):
        return float(words) if plain[1] else int(words)
    from wearer.inputs.datasets.numbers import read_number

    number = read_number(words)
    if number is None:
        raise Unreadable(f"must be a number, such as 1200.50, and is {quoted(words)}.")
    meant = set(number.values.values())
    if number.unit in _WITH_A_POINT and "." in number.values:
        meant = {number.values["."]}
    if number.unit == "%":
        meant |= {each / 100 for each in meant}
    if len(meant) > 1:
        readings = listed([f"{each:.15g}" for each in sorted(meant, reverse=True)], last=" or ")
        raise Unreadable(f"is {quoted(words)}, which could mean {readings}. Write the one that you mean.")
    return meant.pop()


def _integer(value: object) -> int:
    if (number := _number(value)) != int(number):
        raise Unreadable(f"must be a whole number, and is {number}.")
    return int(number)


def _boolean(value: object) -> bool:
    if (truth := _TRUTHS.get(_words(value).lower())) is None:
        raise Unreadable(f"must be yes or no, and is {quoted(_words(value))}.")
    return truth


def _date(value: object) -> str:
    from wearer.inputs.datasets.dates import read_date

    words = _words(value)
    days = {day.removesuffix(" 00:00:00") for day in read_date(words).values()}
    if not days or not all(map(_is_day, days)):
        raise Unreadable(f"must be a date, such as 2026-04-05, and is {quoted(words)}.")
    if len(days) > 1:
        readings = listed(sorted(days), last=" or ")
        raise Unreadable(f"is {quoted(words)}, which could mean {readings}. Write the one that you mean.")
    return days.pop()


def _is_day(text: str) -> bool:
    from datetime import date

    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _document(value: Any) -> InputDocument:
    if _is_document(value):
        return {"name": as_text(value.get("name")) or "document", "text": value["text"]}
    if isinstance(value, list) and len(value) == 1:
        return _document(value[0])
    if not isinstance(value, str):
        raise Unreadable("must be one document: a file, or its text.")
    # Reading it as a file would hand any file to whoever can supply the text.
    if _FILE_NAME.fullmatch(value.strip()):
        raise Unreadable(
            f"is {quoted(value)}, which is a file's name and not its text. Give the file itself: "
            "as NAME=@FILE in a terminal, a Path in Python, or a File in JavaScript."
        )
    return {"name": "document", "text": value}


def _json(value: object) -> object:
    try:
        return parse_json(value) if isinstance(value, str) else value
    except ValueError as error:
        raise Unreadable(f"must be JSON ({error}).") from None


_READERS: dict[InputKind, Callable[[Any], Any]] = {
    "text": _text,
    "number": _number,
    "integer": _integer,
    "boolean": _boolean,
    "date": _date,
    "document": _document,
    "documents": lambda value: list(map(_document, value if isinstance(value, list) else [value])),
    "json": _json,
}
