"""Bytes to text. chardet names an encoding that is not UTF-8, unless the wearer has."""

import codecs
import re

import chardet

from wearer.errors import quoted
from wearer.inputs.datasets.reader import CHUNK, Reading, Unreadable

# One Latin code page of Windows only: on lists of names, chardet takes Western text for the others.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "gb18030", "cp949", "big5", "koi8-r", "mac-roman", "cp850"),
)


def encoding_of(reading: Reading) -> str:
    if chosen := reading.source.reading.get("encoding"):
        return chosen
    if _is_utf8(reading):
        return "utf-8"
    with reading.source.open() as file:
        data = file.read()
    if (found := guessed(data)) is None:
        raise Unreadable("It is not text, xlsx or SQLite. Save it as CSV, or set `encoding` if it is text.")
    if not found.startswith(("ascii", "utf")):
        reading.warn(
            f"It is not UTF-8 and was read as {found}{example(data.decode(found, errors='ignore'))}. "
            "If that is wrong, set `encoding`: for example cp1252 (Western), cp1250 (Central European), "
            "cp1254 (Turkish) or cp1257 (Baltic)."
        )
    return found


def guessed(data: bytes) -> str | None:
    guess = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS, compat_names=False)
    return guess["encoding"]


def _is_utf8(reading: Reading) -> bool:
    """Needs no guess, and spares the loading of chardet's models. NULs are a sign of UTF-16 or of no text."""
    with reading.source.open() as file:
        try:
            return not any(
                "\0" in text for text in codecs.iterdecode(iter(lambda: file.read(CHUNK), b""), "utf-8")
            )
        except UnicodeDecodeError:
            return False


def example(text: str) -> str:
    letter = re.search(r"[^\x00-\x7f]", text)
    word = letter and re.compile(r"\w*[^\x00-\x7f]\w{0,20}").search(text, max(0, letter.start() - 20))
    return f", as in {quoted(word[0])}" if word else ""
