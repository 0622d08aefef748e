"""The text of a file that is not PDF or Word."""

import io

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
from wearer.inputs.encoding import NotText, decode, is_plain


def libraries_to_decode(data: bytes) -> list[str]:
    return [] if is_plain(io.BytesIO(data)) else ["chardet", "w3lib"]


def decoded(data: bytes, kind: DocumentFormat, reading: Reading) -> str:
    if kind == "text" and len(data) > 4 * MAX_CHARACTERS + 4:
        require_short(len(data))
    if len(data) > MAX_MARKUP:
        raise TooLarge(
            f"HTML and Markdown may take up to {megabytes(MAX_MARKUP)}. Split it, or save it as PDF."
        )
    try:
        text, _, guess = decode(data)
    except NotText:
        raise Unreadable(
            f"It is not text, or any other kind of document that can be read. {SAVE_AS}"
        ) from None
    if guess:
        reading.warn(f"{guess} If that is wrong, save it as UTF-8.")
    if text.count("\ufffd") > data.count("\ufffd".encode()):
        reading.warn("Some of its bytes are not text in its encoding. Each shows as \ufffd.")
    return text
