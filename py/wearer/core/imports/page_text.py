"""A response's body as text, whatever its encoding."""

import re

from wearer.core.file_types import binary_type

_SAMPLE = 1 << 14
# Without tabs, line ends, the escape and the separators, which text does use.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_TEXT_TYPE = re.compile(r"text/|[^;]*(json|xml|javascript|csv|yaml)", re.IGNORECASE)
# UTF-16 and ISO-2022 can be valid UTF-8 too, and these bytes give them away.
_OTHER_ENCODING = re.compile(rb"[\x00-\x08\x1b]")
# Two that leave the byte order open, and Python's codecs that are no character sets.
_USELESS_LABEL = re.compile(
    r"utf-16|utf-32|base64|bz2|charmap|hex|idna|mbcs|oem|punycode|quopri|rot-13|undefined|uu|zlib|.*-escape"
)


def plain_utf8(body: bytes) -> str | None:
    """Another encoding is hardly ever valid UTF-8, while UTF-8 under another's label is common."""
    if binary_type(body) or _OTHER_ENCODING.search(body, 0, _SAMPLE):
        return None
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None


def decoded(body: bytes, content_type: str) -> str | None:
    """None if it is not text. The caller masks the result: a secret has other bytes in each encoding."""
    if binary_type(body):
        return None
    # Late, so that a page downloads it and the codecs only for such a body. That repeats the call, but not
    # the request, whose answer is kept.
    from w3lib import encoding

    label = encoding.http_content_type_encoding(content_type) or encoding.html_body_declared_encoding(body)
    if not label or _USELESS_LABEL.fullmatch(label):
        label = _detected(body)
    text = encoding.html_to_unicode(f"charset={label}", body)[1]
    sample = text[:_SAMPLE]
    # One in twelve random bytes is a control character. What claims to be text may have a stray few.
    allowed = max(2, len(sample) // 50) if _TEXT_TYPE.match(content_type) else len(sample) // 500
    return text if len(_CONTROL.findall(sample)) <= allowed else None


def is_damaged_utf8(body: bytes) -> bool:
    """Whether it is UTF-8 with a few bad bytes."""
    text = body.decode(errors="ignore")
    damaged, beyond_ascii = len(body) - len(text.encode()), len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii > 2 * damaged


def _detected(body: bytes) -> str:
    import chardet

    return "utf-8" if is_damaged_utf8(body) else chardet.detect(body)["encoding"] or "utf-8"
