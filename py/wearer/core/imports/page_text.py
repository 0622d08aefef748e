"""A response's body as text, whatever its encoding."""

import io

from wearer.core.file_types import binary_type
from wearer.inputs.encoding import NotText, decode, is_plain


def plain_utf8(body: bytes) -> str | None:
    return decoded(body, "") if is_plain(io.BytesIO(body)) else None


def decoded(body: bytes, content_type: str) -> str | None:
    """None if it is not text. The caller masks the result: a secret has other bytes in each encoding."""
    try:
        return None if binary_type(body) else decode(body, content_type).text
    except NotText:
        return None
