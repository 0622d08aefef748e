"""Getting a proof out of a shared link or page. docs/formats.md describes both."""

import base64
import re
import zlib

from wearer.core.shapes.records import PROOF_ELEMENT
from wearer.core.text import megabytes
from wearer.errors import Code, Refused

MAX_UNPACKED = 16 << 20
_LINK = re.compile(rb"\s*(?:https?://[^\s#]*)?#result=")
_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")


class DamagedLink(Refused):
    def __init__(self, why: str = "is cut off or damaged, as happens to long links in mail and chat") -> None:
        super().__init__(
            Code.BAD_PROOF, f"This link {why}. Copy the whole of it, or ask its sender for the file instead."
        )


def is_link(data: bytes) -> bool:
    return bool(_LINK.match(data))


def is_page(data: bytes) -> bool:
    return bool(_PAGE.match(data))


def unwrapped(data: bytes) -> bytes:
    """The JSON in a link or a page. Anything else is returned as it is."""
    if link := _LINK.match(data):
        return _unpacked(data[link.end() :])
    return _embedded(data) if is_page(data) else data


def _unpacked(packed: bytes) -> bytes:
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(packed + b"=="), MAX_UNPACKED + 1)
    except (ValueError, zlib.error):
        raise DamagedLink() from None
    if len(text) > MAX_UNPACKED:
        raise DamagedLink(f"unpacks to over {megabytes(MAX_UNPACKED)}, which no wearer's link does")
    if not inflater.eof:
        raise DamagedLink()
    return text


def _embedded(page: bytes) -> bytes:
    _, *blocks = page.split(PROOF_ELEMENT.encode(), 2)
    if len(blocks) != 1:
        raise Refused(
            Code.BAD_PROOF,
            "This page is not a proof: it is cut off, or is not as “Share this result” saved it. "
            "Ask its sender for that file.",
        )
    return blocks[0].partition(b"</script>")[0]
