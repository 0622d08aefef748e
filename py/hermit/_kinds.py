"""Type hints, as JSON Schemas and as readers of what a model sends."""

from __future__ import annotations

import sys

from hermit._document import Document
from hermit._values import as_text, from_json, plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container
    from typing import Any

    Json = dict[str, Any]

_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_WRITTEN = {
    "datetime.date": {"type": "string", "format": "date", "description": "As YYYY-MM-DD."},
    "datetime.datetime": {"type": "string", "format": "date-time", "description": "As YYYY-MM-DDTHH:MM:SS."},
    "datetime.time": {"type": "string", "description": "As HH:MM:SS."},
    "decimal.Decimal": {"type": "string", "description": "A number, such as 1200.50."},
}


class Kind:
    """A type hint: its JSON Schema, and a conversion that raises ValueError for a misfit."""

    def __init__(self, schema: Json, convert: Callable[[Any], Any], optional: bool = False) -> None:
        self.schema, self.convert, self.optional = schema, convert, optional
        self.is_text = schema == {"type": "string"}  # before any description is added

    def read(self, value: object, name: str) -> Any:
        try:
            return self.convert(value)
        except ValueError as error:
            why = str(error) or f"{name} must fit {as_text(self.schema)}, not {as_text(value)[:100]!r}."
            raise ValueError(why) from None


class Fields(Kind):
    """An object with named members: a tool's arguments, or a record. It gives them as a dict."""

    def __init__(self, owner: str, kinds: dict[str, Kind], with_default: Container[str]) -> None:
        self._owner, self._kinds = owner, kinds
        self._unset = {name: None for name in kinds if kinds[name].optional and name not in with_default}
        self._required = [name for name in kinds if name not in with_default and name not in self._unset]
        properties = {name: kind.schema for name, kind in kinds.items()}
        super().__init__(
            {"type": "object", "properties": properties, "required": self._required}, self._values
        )

    def _values(self, given: object) -> Json:
        if not isinstance(members := from_json(given), dict):
            raise ValueError
        values: Json = dict(self._unset)
        for name, value in members.items():
            if (kind := self._kinds.get(name)) is None:
                takes = ", ".join(self._kinds) or "nothing"
                raise ValueError(f"{self._owner} has no `{name}`. It takes: {takes}.")
            if value is not None or kind.optional or not kind.schema:  # otherwise null stands for "left out"
                values[name] = kind.read(value, f"`{name}`")
        if missing := [name for name in self._required if name not in values]:
            raise ValueError(f"{self._owner} needs {', '.join(missing)}.")
        return values


def kind_of(hint: Any, scope: Json, within: tuple[type, ...] = ()) -> Kind:
    """`scope` has the names for a hint that is text, and `within` the records that this one is part of."""

    def inner(hint: object) -> Kind:
        return kind_of(hint, scope, within)

    while isinstance(hint := getattr(hint, "__forward_arg__", hint), str):
        hint = eval(hint, scope)  # as under `from __future__ import annotations`
    if type(hint).__name__ == "TypeAliasType":  # type Tone = …
        return inner(hint.__value__)
    origin, args = getattr(hint, "__origin__", hint), getattr(hint, "__args__", ())
    if hasattr(hint, "__metadata__"):  # Annotated[int, "what it means"]
        kind = inner(origin)
        if notes := [note for note in hint.__metadata__ if isinstance(note, str)]:
            kind.schema["description"] = " ".join(notes)
        return kind
    if str(origin) == "typing.Union" or isinstance(hint, type(int | str)):
        return _union([inner(arg) for arg in args if arg is not type(None)], type(None) in args)
    if str(origin) == "typing.Literal" or hasattr(hint, "__members__"):
        choice = _choice([each for each in args or hint if each is not None])
        return _union([choice], True) if None in args else choice
    if origin is list:
        return _list(*(inner(arg) for arg in args or [object]))
    if origin is tuple:
        return _tuple(
            [inner(arg) for arg in args if arg is not ...] or [inner(object)], not args or ... in args
        )
    if str(origin).endswith((".Required", ".NotRequired")):
        return inner(*args)
    if origin is dict:
        return _dict(*(inner(arg) for arg in args or [str, object]))
    if hint in _TYPES:
        return Kind({"type": _TYPES[hint]}, lambda value: _scalar(hint, value))
    if hint is object or str(hint) == "typing.Any":
        return Kind({}, lambda value: value)
    if hint is Document:
        text = {"type": "string"}
        schema = {"type": "object", "format": "document", "properties": {"name": text, "text": text}}
        return Kind(schema | {"required": ["text"]}, _document)
    if written := _WRITTEN.get(f"{getattr(hint, '__module__', '')}.{getattr(hint, '__name__', '')}"):
        return Kind(dict(written), lambda value: _from_text(hint, value))
    if hasattr(hint, "model_validate_json"):
        schema = hint.model_json_schema()
        return Kind(
            _inlined(schema, schema.pop("$defs", {})), lambda value: hint.model_validate_json(as_text(value))
        )
    if (
        hasattr(hint, "__dataclass_fields__")
        or hasattr(hint, "__total__")
        or hasattr(hint, "_field_defaults")
    ):
        return _record(hint, scope, within)
    raise TypeError(
        f"{hint!r} is not str, int, float, bool, list, tuple, dict, a date, a Decimal, a Literal, an Enum, "
        "a dataclass, a TypedDict, a NamedTuple or a pydantic model"
    )


def _record(record: Any, scope: Json, within: tuple[type, ...]) -> Kind:
    if record in within:
        raise TypeError(f"{record.__name__} holds itself, and many models take no such schema")
    scope = scope | vars(sys.modules.get(record.__module__, sys))
    hints, with_default = _members(record)
    kinds = {name: kind_of(hint, scope, (*within, record)) for name, hint in hints.items()}
    fields = Fields(record.__name__, kinds, with_default)
    return Kind(fields.schema, lambda value: record(**fields.convert(value)))


def _members(record: Any) -> tuple[Json, Container[str]]:
    """Each one's hint, and those that may be left out."""
    hints = record.__annotations__
    if hasattr(record, "_field_defaults"):
        return hints, record._field_defaults
    if hasattr(record, "__total__"):
        # Where hints are text, the class itself does not see these two markers.
        marked = {name for name in hints if "Required[" in str(hints[name])}
        return hints, record.__optional_keys__ - marked | {
            name for name in marked if "NotRequired[" in str(hints[name])
        }
    dataclasses = sys.modules["dataclasses"]
    fields = [field for field in dataclasses.fields(record) if field.init]
    unset = dataclasses.MISSING
    with_default = [
        field.name for field in fields if field.default is not unset or field.default_factory is not unset
    ]
    return {field.name: field.type for field in fields}, with_default


def _inlined(schema: Any, definitions: Json, within: tuple[str, ...] = ()) -> Any:
    """A reference counts from the root of a schema, and this one may become part of another."""
    if isinstance(schema, list):
        return [_inlined(each, definitions, within) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if not isinstance(reference := schema.get("$ref"), str):
        return {key: _inlined(each, definitions, within) for key, each in schema.items()}
    if (name := reference.rpartition("/")[2]) in within:
        raise TypeError(f"{name} holds itself, and many models take no such schema")
    beside = {key: each for key, each in schema.items() if key != "$ref"}
    return _inlined(definitions[name] | beside, definitions, (*within, name))


def _document(value: object) -> Document:
    members = value if isinstance(value, dict) else {"text": value}
    if not isinstance(text := members.get("text"), str):
        raise ValueError
    return Document(as_text(members.get("name") or "document"), text)


def _from_text(wanted: Any, value: object) -> object:
    """A date, a time or a Decimal."""
    text = as_text(value).strip()
    try:
        read = wanted.fromisoformat(text) if hasattr(wanted, "fromisoformat") else wanted(text)
    except (ValueError, ArithmeticError):
        raise ValueError from None
    if hasattr(read, "is_finite") and not read.is_finite():
        raise ValueError
    return read


def _scalar(wanted: type, value: object) -> object:
    """Small models send "3" or 3.0 for 3, and "True" or 1 for true."""
    if wanted is str and value is not None:
        return as_text(value)
    parsed = from_json(value)
    if wanted is bool and parsed in (0, 1):
        return bool(parsed)
    if type(parsed) in (int, float) and (wanted is float or (wanted is int and parsed % 1 == 0)):
        return wanted(parsed)
    raise ValueError


def _choice(choices: list[Any]) -> Kind:
    """Where nothing matches exactly, any case will do, and so will the name of an Enum's member."""
    values = [plain(choice) for choice in choices]
    exact = dict(zip(map(as_text, values), choices, strict=True))
    loose = {choice.name.lower(): choice for choice in choices if hasattr(choice, "name")}
    loose |= {text.lower(): choice for text, choice in exact.items()}

    def convert(value: object) -> object:
        for known, text in (exact, as_text(value)), (loose, as_text(value).strip().lower()):
            if text in known:
                return known[text]
        raise ValueError

    types = {_TYPES.get(type(value)) for value in values}
    schema = {"type": types.pop()} if len(types) == 1 and None not in types else {}
    return Kind({**schema, "enum": values}, convert)


def _list(item: Kind) -> Kind:
    def convert(value: object) -> object:
        parsed = from_json(value)  # it may come as JSON text, or as a single item
        return [item.convert(each) for each in (parsed if isinstance(parsed, list) else [value])]

    return Kind({"type": "array", "items": item.schema}, convert)


def _tuple(items: list[Kind], any_length: bool) -> Kind:
    if any_length:
        listed = _list(items[0])
        return Kind(listed.schema, lambda value: tuple(listed.convert(value)))

    def convert(value: object) -> object:
        if not isinstance(parsed := from_json(value), list) or len(parsed) != len(items):
            raise ValueError
        return tuple(item.convert(each) for item, each in zip(items, parsed, strict=True))

    # Not every model takes `prefixItems`, so their order is said in words.
    schemas = list({as_text(item.schema): item.schema for item in items}.values())
    schema = {"type": "array", "items": schemas[0], "minItems": len(items), "maxItems": len(items)}
    if schemas[1:]:
        schema |= {
            "items": {"anyOf": schemas},
            "description": f"In order: {as_text([each.schema for each in items])}",
        }
    return Kind(schema, convert)


def _dict(key: Kind, item: Kind) -> Kind:
    def convert(value: object) -> object:
        if not isinstance(parsed := from_json(value), dict):
            raise ValueError
        return {key.convert(name): item.convert(each) for name, each in parsed.items()}

    return Kind({"type": "object"} | ({"additionalProperties": item.schema} if item.schema else {}), convert)


def _union(options: list[Kind], optional: bool) -> Kind:
    def convert(value: object) -> object:
        if optional and value in (None, "null"):
            return None
        fitting = []
        for option in options:
            try:  # noqa: SIM105 (contextlib is slow to import)
                fitting.append(option.convert(value))
            except ValueError:
                pass
        if fitting:
            return next((each for each in fitting if type(each) is type(value)), fitting[0])
        if optional and value in ("", "None"):
            return None
        raise ValueError

    schemas = [option.schema for option in options]
    union = Kind(schemas[0] if len(schemas) == 1 else {"anyOf": schemas}, convert, optional)
    union.is_text = all(option.is_text for option in options)
    return union
