"""A tool's schema as the fields of a form, and its arguments to and from what is typed there."""

import json
from contextlib import suppress
from typing import Any

from wearer.core.ports import Json
from wearer.core.shapes.steps import Field, FieldKind
from wearer.core.text import as_text, parse_json
from wearer.errors import Code, Refused, quoted
from wearer.models.conversation import Tool
from wearer.models.loose import a_dict, a_text, dicts, either

# A schema may refer to itself. Past these limits, a value gets one box.
_MAX_DEPTH, _MAX_FIELDS = 6, 300
_SIMPLE: dict[str, FieldKind] = {"string": "text", "integer": "integer", "number": "number"}
_YES_NO = {"yes": True, "no": False}
_JSON_TYPES: dict[FieldKind, tuple[tuple[type, ...], str]] = {
    "text": ((str,), "text, in double quotes"),
    "integer": ((int, float), "a whole number, such as 12"),
    "number": ((int, float), "a number, such as 1.5"),
    "list": ((list,), "a list"),
    "object": ((dict,), "an object"),
    "pairs": ((dict,), "an object"),
}


class ToolForm:
    def __init__(self, tool: Tool) -> None:
        self._root = tool.parameters
        self._room = _MAX_FIELDS
        self._choices: dict[int, Json] = {}  # by a field's id: the value behind each option
        self.field = self._field(tool.name, {**tool.parameters, "description": tool.description}, True, 0)

    def entered(self, args: Any) -> Any:
        return self._entered(self.field, args)

    def arguments(self, entered: object) -> Json:
        return a_dict(self._value(self.field, entered, True))

    def require_fit(self, args: Any) -> None:
        """Refuses arguments that the form could not have given."""
        self._require_fit(self.field, args)

    def _require_fit(self, field: Field, value: Any) -> None:
        kind, inner = field["kind"], field["inner"]
        if value is None:
            return  # a field does not say whether it may be null
        if kind in _JSON_TYPES and type(value) not in _JSON_TYPES[kind][0]:
            raise _needs(field, _JSON_TYPES[kind][1])
        match kind:
            case "object":
                for each in inner:
                    if each["required"] and each["name"] not in value:
                        raise _needs(field, f"a value for {quoted(each['name'])}")
                    self._require_fit(each, value.get(each["name"]))
            case "pairs":
                for name, each in value.items():
                    self._require_fit(inner[0], {"name": name, "value": each})
            case "list":
                for each in value:
                    self._require_fit(inner[0], each)
            case "choice" if value not in (options := list(self._choices[id(field)].values())):
                raise _needs(field, f"one of {quoted(as_text(options), 300)}")
            case "integer" if value % 1:
                raise _needs(field, _JSON_TYPES[kind][1])

    def _resolved(self, schema: Json) -> Json:
        """Follows references, and takes "this or null" as "this"."""
        for _ in range(_MAX_DEPTH):
            ways = dicts(either(schema, "anyOf", "oneOf", "allOf"))
            ways = [way for way in ways if way.get("type") != "null"]
            rest = {
                key: each for key, each in schema.items() if key not in ("$ref", "anyOf", "oneOf", "allOf")
            }
            if reference := a_text(schema.get("$ref")):
                target = self._root
                for key in reference.split("/")[1:]:
                    target = a_dict(target.get(key))
                schema = target | rest
            elif len(ways) == 1:
                schema = ways[0] | rest
            elif ways and all("const" in way for way in ways):
                schema = {"enum": [way["const"] for way in ways]} | rest
        return schema

    def _field(self, name: str, schema: Json, required: bool, depth: int) -> Field:
        schema = self._resolved(schema)
        field = _plain(name, "any", required)
        field["about"] = a_text(schema.get("description"))[:500]
        named = [each for each in _list(schema.get("type")) or [schema.get("type")] if each != "null"]
        kind = a_text(named[0]) if len(named) == 1 else ""
        options = [schema["const"]] if "const" in schema else _list(schema.get("enum"))
        members = a_dict(schema.get("properties"))
        self._room -= 1
        if options or kind == "boolean":
            choices = {as_text(each) or '""': each for each in options} or _YES_NO
            self._choices[id(field)] = choices
            field["kind"], field["options"] = "choice", list(choices)
        elif kind in _SIMPLE:
            field["kind"] = _SIMPLE[kind]
        elif depth >= _MAX_DEPTH or self._room < 0:
            pass
        elif kind == "array":
            field["kind"] = "list"
            field["inner"] = [self._field(name, a_dict(schema.get("items")), True, depth + 1)]
        elif members or (depth == 0 and not schema.get("additionalProperties")):
            needed = _list(schema.get("required"))
            field["kind"] = "object"
            field["inner"] = [
                self._field(key, a_dict(each), key in needed, depth + 1) for key, each in members.items()
            ]
        elif kind == "object":
            value = self._field("value", a_dict(schema.get("additionalProperties")), True, depth + 1)
            pair = _plain(name, "object", True)
            pair["inner"] = [_plain("name", "text", True), value]
            field["kind"], field["inner"] = "pairs", [pair]
        return field

    def _entered(self, field: Field, value: Any) -> Any:
        inner: list[Field] = field["inner"]
        match field["kind"]:
            case "object":
                given = a_dict(value)
                return {
                    each["name"]: self._entered(each, given[each["name"]])
                    for each in inner
                    if each["name"] in given
                }
            case "pairs":
                pairs = [{"name": name, "value": each} for name, each in a_dict(value).items()]
                return [self._entered(inner[0], pair) for pair in pairs]
            case "list":
                return [self._entered(inner[0], each) for each in _list(value)]
            case "choice":
                return next((name for name, each in self._choices[id(field)].items() if each == value), "")
            case "any" if isinstance(value, str) and guessed(value) != value:
                return json.dumps(value, ensure_ascii=False)
        return "" if value is None else as_text(value)

    def _value(self, field: Field, entered: Any, required: bool) -> Any:
        """None for what may be left out, and was."""
        inner: list[Field] = field["inner"]
        if not required and _is_blank(entered):
            return None
        text = a_text(entered)
        match field["kind"]:
            case "object":
                given = a_dict(entered)
                values = [self._value(each, given.get(each["name"]), each["required"]) for each in inner]
                return {
                    each["name"]: value
                    for each, value in zip(inner, values, strict=True)
                    if value is not None or each["required"]
                }
            case "pairs":
                pairs = [self._value(inner[0], each, True) for each in _list(entered)]
                return {pair["name"]: pair["value"] for pair in pairs}
            case "list":
                return [self._value(inner[0], each, True) for each in _list(entered)]
            case "choice":
                if text not in self._choices[id(field)]:
                    raise _needs(field, "one of its options")
                return self._choices[id(field)][text]
            case "integer" | "number":
                return _number(field, text)
        return guessed(text) if field["kind"] == "any" else text


class AnswerForm(ToolForm):
    """For the answer itself, whose schema need not be an object's."""

    def __init__(self, schema: Json) -> None:
        super().__init__(Tool("answer", "", {}))
        self._root = schema
        self.field = self._field("answer", schema, True, 1)

    def written(self, entered: object) -> str:
        return json.dumps(self._value(self.field, entered, True), ensure_ascii=False)


def guessed(text: str) -> Any:
    """A value of no stated type: 5 is a number, and five is text."""
    try:
        return parse_json(text)
    except ValueError:
        return text


def _number(field: Field, text: str) -> int | float:
    with suppress(ValueError):
        return int(text)
    if field["kind"] == "integer":
        raise _needs(field, "a whole number, such as 12")
    with suppress(ValueError):
        if abs(number := float(text)) < float("inf"):
            return number
    raise _needs(field, "a number, such as 1.5")


def _needs(field: Field, what: str) -> Refused:
    return Refused(Code.BAD_REPLY, f"{quoted(field['name'])} needs {what}.")


def _plain(name: str, kind: FieldKind, required: bool) -> Field:
    return {"name": name, "about": "", "kind": kind, "required": required, "options": [], "inner": []}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _is_blank(entered: object) -> bool:
    return all(map(_is_blank, entered.values())) if isinstance(entered, dict) else not entered
