"""Picking values out of a stranger's JSON. Whatever has the wrong type counts as absent."""

import json
import re
from typing import Any

from wearer.core.nesting import MAX_DEPTH, MAX_OUTER_DEPTH, emptied, text_is_too_deep
from wearer.core.ports import Json
from wearer.core.text import parse_json

_NOT_SPACE = re.compile(r"\S")


def a_dict(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def a_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def dicts(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def total(*counts: object) -> int | None:
    known = [count for count in counts if type(count) is int and 0 <= count < 1 << 40]
    return sum(known) if known else None


def either(fields: Json, *spellings: str) -> Any:
    return next((fields[key] for key in spellings if fields.get(key) is not None), None)


def unspelt(value: object) -> Json:
    """An object with its keys in one spelling: max_tokens, maxTokens and MaxTokens are all maxtokens."""
    return {key.lower().replace("_", ""): each for key, each in a_dict(value).items()}


def texts(parts: list[Json], key: str = "text") -> str:
    return "".join(a_text(part.get(key)) for part in parts)


def json_or_none(text: str) -> Any:
    try:
        return parse_json(text)
    except ValueError:
        return None


def outline(text: str) -> Any:
    """As `json_or_none`, but it reads the top of JSON that is too deep. The caller checks the depth."""
    try:
        return parse_json(emptied(text), depth=MAX_OUTER_DEPTH + 1)
    except ValueError:
        return None


def objects_in_a_row(text: str) -> list[Json]:
    """Empty unless the text is JSON objects, with nothing but space between them."""
    if text_is_too_deep(text, MAX_DEPTH):
        return []
    objects, at, text = [], 0, text.strip()
    while at < len(text):
        try:
            end = json.JSONDecoder().raw_decode(text, at)[1]
        except ValueError:
            return []
        objects.append(json_or_none(text[at:end]))
        at = following.start() if (following := _NOT_SPACE.search(text, end)) else len(text)
    return objects if objects == dicts(objects) else []


def arguments(value: object) -> Json | None:
    """A call's arguments, which may come as JSON text or be left out. None if they are broken."""
    value = json_or_none(value) if isinstance(value, str) and value.strip() else value or {}
    return value if isinstance(value, dict) else None
