"""How deeply JSON is nested, found without recursion: in a browser, deep recursion ends the worker."""

import json
import re
from array import array
from itertools import accumulate
from typing import Any

MAX_DEPTH = 64
# For what carries other JSON inside it: a hermit's request, a call's options, a dataset.
MAX_OUTER_DEPTH = 128
_CHUNK = 1 << 18
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_OTHERS = bytes(set(range(256)) - set(b'"[]{}'))
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{]|[\]}]', re.DOTALL)


class TooDeep(ValueError):
    def __init__(self, limit: int = MAX_DEPTH) -> None:
        super().__init__(f"it is nested too deeply, over {limit} levels")


def text_is_too_deep(text: str, limit: int = MAX_DEPTH) -> bool:
    """Exact as far as `text` is JSON, which is as far as a parser goes."""
    depth, in_string, backslash = 0, 0, b""
    for at in range(0, len(text), _CHUNK):
        chunk = backslash + text[at : at + _CHUNK].encode(errors="replace")
        if b"\\" in chunk:
            chunk = chunk.replace(b"\\\\", b"").replace(b'\\"', b"")
        backslash = b"\\" if chunk.endswith(b"\\") else b""
        parts = chunk.translate(_STEPS, _OTHERS).split(b'"')
        depths = list(accumulate(array("b", b"".join(parts[in_string::2])), initial=depth))
        if max(depths) > limit:
            return True
        depth, in_string = depths[-1], (in_string + len(parts) - 1) % 2
    return False


def value_is_too_deep(value: object, limit: int = MAX_DEPTH) -> bool:
    level: list[Any] = [[value]]
    for _ in range(limit + 1):
        children = (each.values() if isinstance(each, dict) else each for each in level)
        # By identity, since a Python caller's value may hold one list many times.
        inner = {id(child): child for each in children for child in each if isinstance(child, dict | list)}
        if not (level := list(inner.values())):
            return False
    return True


def emptied(text: str) -> str:
    """`text` with nothing left inside whatever passes MAX_OUTER_DEPTH.

    That is safe to parse and still too deep, so the code that reads the deep part refuses it by name.
    """
    if not text_is_too_deep(text, MAX_OUTER_DEPTH):
        return text
    kept, start, depth = [], 0, 0
    for token in _TOKEN.finditer(text):
        if token[0] in "[{":
            depth += 1
            if depth == MAX_OUTER_DEPTH + 1:
                kept.append(text[start : token.end()])
        elif token[0] in "]}":
            depth -= 1
            if depth == MAX_OUTER_DEPTH:
                start = token.start()
    return "".join(kept) + (text[start:] if depth <= MAX_OUTER_DEPTH else "")


def parse_message(text: str) -> Any:
    """JSON that the page wrote, which may carry a caller's values."""
    return json.loads(emptied(text))
