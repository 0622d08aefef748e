"""Turns a user's file into a hermit's task. Each format's library is imported when a file needs it."""

from wearer.core.shapes.documents import Document, DocumentFormat
from wearer.core.text import counted, megabytes
from wearer.errors import Code, Refused, quoted
from wearer.inputs.documents.characters import tidied
from wearer.inputs.documents.formats import format_of
from wearer.inputs.documents.plain import decoded, libraries_to_decode
from wearer.inputs.documents.reader import (
    HIDDEN,
    MAX_FILE,
    STRUCK,
    Reading,
    TooLarge,
    Unreadable,
    require_short,
)

_LIBRARIES = {
    "pdf": ["pypdf"],
    "word": ["mammoth", "cobble", "justhtml"],
    "html": ["justhtml"],
    "markdown": ["markdown_it", "mdurl", "justhtml"],
    "text": [],
}
_FORMAT_NAMES = {"pdf": "PDF", "word": "Word", "html": "HTML", "markdown": "Markdown", "text": "text"}


def read_document(data: bytes, name: str) -> Document:
    """The same bytes and name give the same text on every host. Raises WearerError."""
    require_small(len(data), name)
    reading = Reading()
    try:
        if not data:
            raise Unreadable("It is empty. Choose another file.")
        kind = format_of(data, name)
        text = tidied(_text(data, kind, reading))
        require_short(len(text))
        if not text and (unseen := [each for each in reading.warnings if each in (HIDDEN, STRUCK)]):
            raise Unreadable(f"{' '.join(unseen)} It holds no other text. Choose another file.")
        if not text:
            raise Unreadable("It holds no text. If it holds pictures of text, run text recognition (OCR).")
    except Unreadable as error:
        raise _refusal(name, error) from None
    return {
        "text": text,
        "format": kind,
        "pages": reading.pages,
        "characters": len(text),
        "warnings": reading.warnings,
    }


def require_small(size: int, name: str) -> None:
    """A host can ask this before it loads the file."""
    if size > MAX_FILE:
        reason = f"It is over the limit of {megabytes(MAX_FILE)}. Split it, or save it without its pictures."
        raise _refusal(name, TooLarge(reason))


def libraries_for(data: bytes, name: str) -> list[str]:
    """The third-party modules that reading this file imports."""
    try:
        kind = format_of(data, name)
    except Unreadable:
        return []
    return _LIBRARIES[kind] + ([] if kind in ("pdf", "word") else libraries_to_decode(data))


def described(document: Document) -> str:
    """Such as "PDF, 12 pages, 48,210 characters"."""
    counts = (document["pages"], "page"), (document["characters"], "character")
    sizes = [counted(count, noun) for count, noun in counts if count]
    return ", ".join([_FORMAT_NAMES[document["format"]], *sizes])


def _text(data: bytes, kind: DocumentFormat, reading: Reading) -> str:
    if kind == "pdf":
        from wearer.inputs.documents.pdf import pdf_text

        return pdf_text(data, reading)
    if kind == "word":
        from wearer.inputs.documents.word import word_text

        return word_text(data, reading)
    text = decoded(data, kind, reading)
    if kind == "html":
        from wearer.inputs.documents.html import html_text

        return html_text(text, reading)
    if kind == "markdown":
        from wearer.inputs.documents.markdown import markdown_text

        return markdown_text(text, reading)
    return text


def _refusal(name: str, error: Unreadable) -> Refused:
    code = Code.DOCUMENT_TOO_LARGE if isinstance(error, TooLarge) else Code.BAD_DOCUMENT
    return Refused(code, f"{quoted(name)} cannot be read. {error}")
