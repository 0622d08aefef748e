"""The encoding of a data file: the wearer's choice, or else a guess and a warning."""

import re

from wearer.inputs.datasets.reader import Reading, Unreadable
from wearer.inputs.encoding import Decoded, NotText, decode, is_plain

# A table is not prose. Offered other Latin code pages, chardet reads a list's Muñoz as Muńoz.
# A stored run's file is guessed again when it resumes, so a change here needs a new edition.
_FOR_TABLES = (
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "gb18030", "cp949", "big5", "koi8-r", "mac-roman", "cp850"),
)
# Signs in the middle of a word, as in Jab³ka, or two alphabets in one.
_GARBLED = re.compile(r"[³¹¯£¥¾≥≈˘][a-z]{2}|[a-z][³¹¿¾≥][a-z]|[a-z]{3}[³¹≥]|[a-z][а-я][a-z]|\w[‚„†‡‰]\w")
# What mac-roman makes of cp1252's accented capitals, as in CAFF» and CITT¿. Banks write in capitals.
_LOST_CAPITAL = re.compile(r"[A-Z]{2}[¿¡¬√ƒ≈∆»]")


def encoding_for(reading: Reading) -> str:
    if chosen := reading.source.reading.get("encoding"):
        return chosen
    with reading.source.open() as file:
        if is_plain(file):  # in pieces, so that a large file is never held whole
            return "utf-8"
        file.seek(0)
        try:
            _, encoding, guess = _decoded(file.read(), reading)
        except NotText:
            raise Unreadable(
                "It is not text, a workbook or SQLite. Save it as CSV, or set `encoding` if it is text."
            ) from None
    if guess:
        reading.warn(guess, "encoding")
    return encoding


def _decoded(data: bytes, reading: Reading) -> Decoded:
    first = decode(data, among=_FOR_TABLES)
    lost = first.encoding == "mac-roman" and "«" not in first.text and _LOST_CAPITAL.search(first.text)
    if lost and reading.edition.revises():
        return decode(data, among=("cp1252",))
    if first.guess and _GARBLED.search(first.text):
        second = decode(data, among=(*_FOR_TABLES, "cp1250"))
        if not _GARBLED.search(second.text) and reading.edition.revises():
            return second
    return first
