"""Bytes to text, by the rules for attached data and for fetched pages."""

from wearer.core.imports import page_text
from wearer.core.shapes.documents import DocumentFormat
from wearer.core.text import megabytes
from wearer.inputs.documents.formats import SAVE_AS
from wearer.inputs.documents.reader import (
    MAX_CHARACTERS,
    MAX_MARKUP,
    Reading,
    TooLarge,
    Unreadable,
    require_short,
)


def libraries_to_decode(data: bytes) -> list[str]:
    return ["chardet", "w3lib"] if page_text.plain_utf8(data) is None else []


def decoded(data: bytes, kind: DocumentFormat, reading: Reading) -> str:
    if kind == "text" and len(data) > 4 * MAX_CHARACTERS + 4:
        require_short(len(data))
    if len(data) > MAX_MARKUP:
        raise TooLarge(
            f"HTML and Markdown may take up to {megabytes(MAX_MARKUP)}. Split it, or save it as PDF."
        )
    if (text := page_text.plain_utf8(data)) is not None:
        return text
    from w3lib.encoding import html_body_declared_encoding, read_bom

    from wearer.inputs.datasets.decoding import example, guessed

    label = read_bom(data)[0] or (html_body_declared_encoding(data) if kind == "html" else None)
    guess = None if label else "utf-8" if page_text.is_damaged_utf8(data) else guessed(data)
    text = page_text.decoded(data, f"text/plain; charset={label or guess}") if label or guess else None
    if text is None:
        raise Unreadable(f"It is not text, or any other kind of document that can be read. {SAVE_AS}")
    if guess and not guess.startswith(("ascii", "utf")):
        reading.warn(
            f"It is not UTF-8 and was read as {guess}{example(text)}. If that is wrong, save it as UTF-8."
        )
    if "\ufffd" in text:
        reading.warn("Some of its bytes are not text in its encoding. Each shows as \ufffd.")
    return text
