"""Tells a file's format by its content, and by its name where text could be any of several."""

import re

from wearer.core.file_types import binary_type
from wearer.core.shapes.documents import DocumentFormat
from wearer.inputs.documents.reader import Unreadable

SAVE_AS = "Save it as PDF, Word (.docx), HTML, Markdown or text."
_OFFICE = b"\xd0\xcf\x11\xe0"
_BY_ENDING: dict[str, DocumentFormat] = {
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("md", "markdown"), "markdown"),
    "txt": "text",
}
_WEB_PAGE = re.compile(
    rb"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body)\b", re.I | re.S
)
_PDF_START = re.compile(rb"%PDF-\d\.\d\s+(?:%|\d+ \d+ obj)")  # some servers put a few bytes before it


def format_of(data: bytes, name: str) -> DocumentFormat:
    kind = binary_type(data)
    ending = name.rpartition(".")[2].strip().lower() if "." in name else ""
    if kind == "application/pdf" or (ending not in _BY_ENDING and _PDF_START.search(data, 0, 1024)):
        return "pdf"
    if kind == "application/zip":
        return "word"
    if kind and kind.startswith("image/"):
        raise Unreadable("It is a picture. Run text recognition (OCR) on it, and give the result.")
    if kind:
        raise Unreadable(f"It is not a document, but {kind}. If it holds one, unpack that.")
    if data.startswith(_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable("It is protected by a password. Open it, and save a copy without one.")
        raise Unreadable("It is an old Office file, such as .doc. Open it, and save it as .docx or PDF.")
    if data.startswith(b"{\\rtf"):
        raise Unreadable(f"It is in Rich Text Format. {SAVE_AS}")
    if ending in ("mht", "mhtml") or data.startswith(b"bplist00"):
        raise Unreadable("It is a web archive. Open it, and save the page as HTML or PDF.")
    if ending in ("pdf", "docx"):
        what = "a web page, such as a publisher's sign-in page" if _is_web_page(data) else "something else"
        raise Unreadable(f"It is named .{ending}, but holds {what}. Download it again, or correct its name.")
    return _BY_ENDING.get(ending) or ("html" if _is_web_page(data) else "text")


def _is_web_page(data: bytes) -> bool:
    # Without NULs and byte order marks, the tags read the same in UTF-8, UTF-16 and UTF-32.
    return bool(_WEB_PAGE.match(data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")))
