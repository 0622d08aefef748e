"""A buffer size that a card gives in words. The hermit contract names no key for it."""

import re
from collections.abc import Iterator

_NUMBER = r"(?<![\d.,])(\d{1,3}(?:[,_]\d{3}){1,2}|\d{1,9}(?:\.\d{1,3})?)(?![.,_]?\d)"
_UNIT = r"[ -]?(bytes?|b|[km]i?b?|(?:kilo|kibi|mega|mebi)bytes?)\b"
_KIND = r"(?:reply|response|request|output|infer|i/?o|shared|static|fixed|exchange|message)"
_LINK = r"(?:size|sized|length|capacity|limit|limited|capped|is|of|to|at|holds|only|just|up|most|max|maximum)"
_AT_MOST = (
    r"(?:at most|up to|under|within|max|maximum|limited to|capped at|must fit(?: in)?|(?:must )?not exceed)"
)
_SIZES = [
    re.compile(pattern)
    for pattern in (
        rf"{_NUMBER}{_UNIT}(?: {_KIND}){{0,3}} buffer",
        rf"buffer(?:[ _-]{_LINK}){{0,4}}[ :=(]{{1,3}}{_NUMBER}{_UNIT}",
        rf"buffer[ _-]?size(?: is| of)?[ :=]{{1,3}}{_NUMBER}()(?! ?\w)",
        rf"(?:repl(?:y|ies)|responses?)(?: of| is| are| must be)?:? {_AT_MOST} {_NUMBER}{_UNIT}",
    )
]
_BYTES_IN = {"k": 1 << 10, "m": 1 << 20}  # the contract's own "256KB" is 256 * 1024
MAX_PROSE = 20_000


def buffer_sizes(text: str) -> Iterator[int]:
    words = " ".join(text[:MAX_PROSE].lower().split())
    if any(word in words for word in ("buffer", "repl", "response")):
        for pattern in _SIZES:
            for number, unit in pattern.findall(words):
                yield int(float(number.replace(",", "")) * _BYTES_IN.get(unit[:1], 1))
