"""Between Python's values and JSON."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def from_json(value: object) -> Any:
    """The value that a text spells, in JSON or as True or False. Anything else stays as it is."""
    import json

    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    try:
        return json.loads(word if word in ("true", "false") else value)
    except (ValueError, RecursionError):
        return value


def as_text(value: object) -> str:
    """A str as it is, and anything else as JSON."""
    import json

    return value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False)


def plain(value: Any, other: Callable[[Any], object] = str) -> Any:
    """The nearest thing that JSON can hold. `other` is for what has none, such as a date."""
    if hasattr(type(value), "__members__"):
        return plain(value.value, other)
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and value - value == 0):
        return value
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="replace")
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if hasattr(value, "_asdict"):
        return plain(value._asdict(), other)
    if hasattr(value, "__dataclass_fields__"):
        return {name: plain(getattr(value, name), other) for name in value.__dataclass_fields__}
    if hasattr(value, "keys"):
        return {as_text(plain(key)): plain(item, other) for key, item in dict(value).items()}
    if isinstance(value, set | frozenset):
        return sorted((plain(item, other) for item in value), key=as_text)
    if isinstance(value, list | tuple | range | type({}.keys()) | type({}.values())) or hasattr(
        value, "__next__"
    ):
        return [plain(item, other) for item in value]
    return other(value)


def utf8(text: str) -> bytes:
    return text.encode(errors="replace")
