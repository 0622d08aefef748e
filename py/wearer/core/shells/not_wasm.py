"""Names what an address gave in place of a shell, and how to mend that."""

import re

from wearer.core.file_types import binary_type

_RAW = "Point the card's `url` at the raw .wasm file"
_BY_START = (
    (
        rb"version https://(git-lfs|hawser)\.github\.com/",
        "a Git LFS pointer",
        "Run `git lfs pull` before publishing or using it, or point the card's `url` at an address that "
        "serves the file itself (on GitHub, media.githubusercontent.com/media/…)",
    ),
    (
        rb"(\S*\.git)?/annex/objects/",
        "a git-annex pointer",
        "Run `git annex get` on it, and publish a copy of the file itself",
    ),
    (rb"<\?xml(?!.*<html)", "an XML document, perhaps a storage service's error", f"{_RAW}, open to anyone"),
    (rb"<", "a web page", f"{_RAW}, not at a page that shows it or asks for a login"),
    (rb"[{\[]", "JSON, perhaps a card or an API's reply", _RAW),
    (rb"AGFzbQ", "a shell written as Base64", "Decode it, and publish the .wasm file itself"),
    (rb"\(module|;;", "WebAssembly's text format", "Assemble it, and publish the .wasm file"),
)
_ARCHIVES = {"application/zip", "application/gzip", "application/zstd", "application/x-xz"}


def instead_of_wasm(data: bytes) -> str | None:
    """Two sentences, or None if it begins as WebAssembly does."""
    kind = binary_type(data)
    if kind == "application/wasm":
        return None
    what, cure = _named(data, kind)
    return f"What came is not WebAssembly: it is {what}. {cure}."


def _named(data: bytes, kind: str | None) -> tuple[str, str]:
    if not data:
        return "empty", "Build or upload the .wasm file again"
    if kind in _ARCHIVES:
        return f"compressed ({kind})", "Unpack it, and publish the .wasm file itself"
    if kind:
        return f"a file of type {kind}", _RAW
    start = data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip()
    for pattern, what, cure in _BY_START:
        if re.match(pattern, start, re.DOTALL):
            return what, cure
    return f"{len(data):,} bytes of something else", _RAW
