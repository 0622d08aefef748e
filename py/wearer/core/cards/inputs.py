"""A card's `inputs`: the JSON Schema of its first argument, as the fields of a form."""

from collections.abc import Sequence
from typing import Any

from wearer.core.ports import Json
from wearer.core.shapes.forms import InputField, InputKind
from wearer.core.text import as_text

MAX_INPUTS = 200
_KINDS: dict[str, InputKind] = {
    "string": "text",
    "number": "number",
    "integer": "integer",
    "boolean": "boolean",
}


def read_fields(schema: object) -> list[InputField]:
    """None unless it is an object's schema, as another index may mean something else by the key."""
    match schema:
        case {"type": "object", "properties": dict(properties), **rest} if len(properties) <= MAX_INPUTS:
            required = names if isinstance(names := rest.get("required"), list) else []
            return [_field(name, _unwrapped(about), name in required) for name, about in properties.items()]
    return []


def is_one_text(fields: Sequence[InputField]) -> bool:
    return [field["kind"] for field in fields] == ["text"]


def choice_in(choices: Sequence[Any], words: str) -> Any:
    """The one that the words name, in any case where that is clear. Else None."""
    for fold in (str, str.strip, lambda text: text.strip().casefold()):
        if len(same := [each for each in choices if fold(as_text(each)) == fold(words)]) == 1:
            return same[0]
    return None


def _unwrapped(schema: object) -> Json:
    """Without the ways to say "or null", which to a form is "or left blank"."""
    if not isinstance(schema, dict):
        return {}
    for key, null in (("anyOf", {"type": "null"}), ("type", "null")):
        if isinstance(schema.get(key), list):
            match [each for each in schema[key] if each != null]:
                case [dict(only)]:
                    schema = only | schema
                case [str(only)]:
                    schema = schema | {key: only}
    return schema


def _field(name: str, schema: Json, required: bool) -> InputField:
    listed = schema["enum"] if isinstance(schema.get("enum"), list) else []
    choices = [each for each in listed if each is not None]
    words = name.replace("_", " ").strip()
    return {
        "name": name,
        "title": as_text(schema.get("title")) or words[:1].upper() + words[1:],
        "about": as_text(schema.get("description")),
        "kind": "choice" if choices else _kind(schema),
        "required": required and schema.get("default") is None,
        "default": schema.get("default"),
        "choices": choices,
        "minimum": _bound(schema.get("minimum")),
        "maximum": _bound(schema.get("maximum")),
    }


def _kind(schema: Json) -> InputKind:
    match schema:
        case {"format": "document"}:
            return "document"
        case {"type": "array", "items": {"format": "document"}}:
            return "documents"
        case {"type": "string", "format": "date"}:
            return "date"
    return _KINDS.get(as_text(schema.get("type")), "json")


def _bound(value: object) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None
