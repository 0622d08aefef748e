"""The encoding of a data file: the wearer's choice, or else a guess and a warning."""

from wearer.inputs.datasets.reader import Reading, Unreadable
from wearer.inputs.encoding import NotText, decode, is_plain

# A table is not prose. Offered other Latin code pages, chardet reads a list's Muñoz as Muńoz.
# A stored run's file is guessed again when it resumes, so a change here changes that run's data.
_FOR_TABLES = (
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "gb18030", "cp949", "big5", "koi8-r", "mac-roman", "cp850"),
)


def encoding_for(reading: Reading) -> str:
    if chosen := reading.source.reading.get("encoding"):
        return chosen
    with reading.source.open() as file:
        if is_plain(file):  # in pieces, so that a large file is never held whole
            return "utf-8"
        file.seek(0)
        try:
            _, encoding, guess = decode(file.read(), among=_FOR_TABLES)
        except NotText:
            raise Unreadable(
                "It is not text, xlsx or SQLite. Save it as CSV, or set `encoding` if it is text."
            ) from None
    if guess:
        reading.warn(guess, "encoding")
    return encoding
