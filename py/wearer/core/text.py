"""Untrusted text on its way into a buffer or out of JSON."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from wearer.core.nesting import MAX_DEPTH, TooDeep, text_is_too_deep


def encode(text: str) -> bytes:
    # JSON and JavaScript can both deliver lone surrogates, which UTF-8 cannot hold.
    return text.encode(errors="replace")


def fit(text: str, limit: int) -> str:
    """The longest beginning of `text` that takes at most `limit` bytes of UTF-8."""
    return encode(text)[:limit].decode(errors="ignore")


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def _finite(digits: str) -> float:
    number = float(digits)
    if abs(number) == float("inf"):
        raise ValueError("a number is too large")
    return number


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key is repeated")
    return fields


_decoder = json.JSONDecoder(parse_constant=_refuse_constant, parse_float=_finite)
_strict_decoder = json.JSONDecoder(
    parse_constant=_refuse_constant, parse_float=_finite, object_pairs_hook=_unique
)


def parse_json(text: str, unique_keys: bool = False, depth: int = MAX_DEPTH) -> Any:
    """Standard JSON, shallow enough to walk by recursion. Every failure is a ValueError."""
    if text_is_too_deep(text, depth):
        raise TooDeep(depth)
    try:
        return (_strict_decoder if unique_keys else _decoder).decode(text)
    except MemoryError:  # as objects, it may take 25 times its size
        raise ValueError("reading it takes more memory than is free") from None


def map_texts(value: Any, change: Callable[[str], str], keys: bool = False) -> Any:
    """A JSON value with each text in it changed, and its keys too if `keys`."""
    if isinstance(value, dict):
        return {change(key) if keys else key: map_texts(each, change, keys) for key, each in value.items()}
    if isinstance(value, list):
        return [map_texts(each, change, keys) for each in value]
    return change(value) if isinstance(value, str) else value


def as_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def megabytes(size: int) -> str:
    return f"{size / (1 << 20):,.1f}".removesuffix(".0") + " MB"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Sequence[object], most: int = 12, last: str = " and ") -> str:
    shown = list(map(str, names[:most]))
    if len(names) > most:
        return f"{', '.join(shown)} and {len(names) - most:,} more"
    return ", ".join([*shown[:-2], last.join(shown[-2:])])
