"""Bytes to text, for data files, documents, fetched pages and replies. chardet names the encoding."""

import codecs
import io
import re
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

from wearer.errors import quoted

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")


class NotText(UnicodeError):
    pass


class Decoded(NamedTuple):
    text: str
    encoding: str
    guess: str  # a sentence for the wearer to check, if the encoding is not sure


def is_plain(file: BinaryIO) -> bool:
    """UTF-8 spares a page the download of chardet. UTF-16 and ISO-2022 can pass for it, but for these."""
    pieces = codecs.iterdecode(iter(lambda: file.read(1 << 20), b""), "utf-8")
    try:
        return not any("\0" in text or "\x1b$" in text for text in pieces)
    except UnicodeDecodeError:
        return False


def decode(
    data: bytes, content_type: str = "", among: Sequence[str] = (), errors: str = "replace"
) -> Decoded:
    """In a form of Unicode, or else the likeliest encoding `among` those given, or the declared, or any."""
    if is_plain(io.BytesIO(data)):
        return Decoded(data.decode("utf-8-sig"), "utf-8", "")
    import chardet
    from chardet.registry import lookup_encoding
    from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

    # w3lib reads a label as browsers do, so Latin-1 means cp1252.
    label = read_bom(data)[0] or http_content_type_encoding(content_type) or html_body_declared_encoding(data)
    declared = None if among else lookup_encoding(label or "")
    among = [declared] if declared else among
    encoding = chardet.detect(
        data,
        max_bytes=len(data),
        include_encodings=[*_UNICODE, "ascii", *among] if among else None,
        no_match_encoding=among[0] if among else "cp1252",
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise NotText
    text = data.decode(encoding, errors).removeprefix("\ufeff")
    return Decoded(text, encoding, "" if declared or encoding in _UNICODE else _guess(text, encoding))


def _guess(text: str, encoding: str) -> str:
    letter = re.search(r"[^\x00-\x7f]", text)
    word = letter and re.compile(r"\w*[^\x00-\x7f]\w{0,20}").search(text, max(0, letter.start() - 20))
    return f"It is not UTF-8 and was read as {encoding}, as in {quoted(word[0])}." if word else ""
