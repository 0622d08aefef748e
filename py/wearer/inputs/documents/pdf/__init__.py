"""A PDF's text. pypdf opens the file; the reading order is worked out here, from where each word is drawn."""

import io
import logging
import re
from collections.abc import Sequence
from itertools import groupby

from pypdf import PdfReader

from wearer.errors import quoted
from wearer.inputs.documents.pdf import aes
from wearer.inputs.documents.pdf.drawing import Drawing, Page
from wearer.inputs.documents.pdf.fonts import UNKNOWN, entry
from wearer.inputs.documents.pdf.layout import laid_out
from wearer.inputs.documents.pdf.margins import drop_line_numbers, drop_running_heads
from wearer.inputs.documents.reader import MAX_PAGES, Reading, TooLarge, Unreadable

_DAMAGED = "It is a damaged or incomplete PDF. Download it again, or open it and print it to a new PDF."
_OCR = "Run text recognition (OCR) on it, or find a copy whose text can be selected."
_STAMP = 200  # characters, such as those that a library prints on each scanned page

# pypdf would print each flaw that it works round. The flaws that cost text become warnings here.
logging.getLogger("pypdf").addHandler(logging.NullHandler())
aes.lend_to_pypdf()


def pdf_text(data: bytes, reading: Reading) -> str:
    pages = _pages(data, reading)
    reading.pages = len(pages)
    if heads := drop_running_heads(pages):
        reading.warn(
            f"Lines that recur at the top or foot of pages were left out, such as {quoted(heads[0])}."
        )
    if numbered := [page.number for page in pages if drop_line_numbers(page)]:
        reading.warn(f"The line numbers in the margin of {_listed(numbered)} were left out.")
    text = laid_out(pages)
    if not text and any(page.damaged for page in pages):
        raise Unreadable(_DAMAGED)
    if not text and any(page.struck or (page.hidden and not page.drawn) for page in pages):
        raise Unreadable("All of its text is hidden or struck out. Check that it is the right file.")
    if not text:
        raise Unreadable(f"It holds no text, so it is probably a scan. {_OCR}")
    if text.count(UNKNOWN) > len(text) / 3:
        raise Unreadable(f"Its fonts do not say which letters they draw. {_OCR}")
    _warn_of_losses(pages, reading)
    return text


def _pages(data: bytes, reading: Reading) -> list[Page]:
    if re.search(rb"/Filter[\s\[]*/BrotliDecode", data):  # pypdf reads it only beside a compiled package
        raise Unreadable("It is compressed with Brotli. Open it, and print it to a new PDF.")
    try:
        reader = PdfReader(io.BytesIO(data[data.find(b"%PDF-") :]))
        if reader.is_encrypted and not reader.decrypt(""):
            raise Unreadable("It is protected by a password. Open it, and save a copy without one.")
        count = len(reader.pages)
        if count > MAX_PAGES:
            raise TooLarge(f"It has {count:,} pages, and the limit is {MAX_PAGES}. Split it into parts.")
        root = reader.root_object
        if count < entry(root["/Pages"], "/Count", 0) or not count:
            raise Unreadable(_DAMAGED)
        if entry(root, "/NeedsRendering"):
            reading.warn(
                "It is an XFA form, whose fields were not read. Print it to a new PDF from Adobe Reader."
            )
        return Drawing(reader).pages()
    except Unreadable:
        raise
    except Exception as error:  # a damaged file can make pypdf raise anything
        if isinstance(error, NotImplementedError) and b"/Encrypt" in data:
            raise Unreadable("It is locked to certain readers. Ask for a copy without protection.") from None
        raise Unreadable(_DAMAGED) from error


def _warn_of_losses(pages: Sequence[Page], reading: Reading) -> None:
    if any(page.commented for page in pages):
        reading.warn("Its comments were left out.")
    doubted = ", ".join(map(quoted, sorted({letter for page in pages for letter in page.doubted})))
    found: dict[str, list[int]] = {}
    for page in pages:
        text = "".join(piece.text for piece in page.pieces)
        scanned = page.pictured > 0.5
        for message, applies in {
            "The file is damaged, and text may be missing from {}. Download it again.": page.damaged,
            "There are too many drawing instructions on {}, and text may be missing there.": page.crowded,
            "There is a scan or picture in place of text on {}. Words in it were not read.": (
                len(text) < _STAMP if scanned else page.drawn and not text
            ),
            "The text of {} was recognised from a scan, so its figures may be wrong.": scanned
            and page.unseen,
            "Text that cannot be seen on {} was left out.": page.hidden,
            "Text that is struck out on {} was left out.": page.struck,
            f"A font on {{}} may give signs as letters. Check each lone {doubted}.": page.doubted,
            f"A font does not say what some signs on {{}} are. Each shows as {UNKNOWN}.": UNKNOWN in text,
        }.items():
            if applies:
                found.setdefault(message, []).append(page.number)
    for message, numbers in found.items():
        reading.warn(message.format(_listed(numbers)))


def _listed(numbers: Sequence[int]) -> str:
    """Such as "pages 2, 5-7"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page{'s' * (len(numbers) > 1)} {ranges}"
