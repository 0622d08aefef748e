"""Named inputs: from what a caller gives to the hermit's first argument, and back for showing."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from wearer.core.ports import Json
from wearer.core.runs.values import Unreadable, is_blank, read_value
from wearer.core.shapes.forms import InputDocument, InputField, InputsChecked, ShownInput
from wearer.core.text import as_text, listed, parse_json
from wearer.errors import Code, Refused, quoted

_DOCUMENTS = ("document", "documents")
_SHOWN = 300


def argument(
    fields: Sequence[InputField],
    inputs: Mapping[str, Any],
    words: Sequence[str] = (),
    documents: Sequence[InputDocument] = (),
) -> str:
    """`words` and `documents` were given as a task, with no name. Raises Refused, which names each fault."""
    given = {name: value for name, value in inputs.items() if not is_blank(value)}
    _place_documents(fields, given, documents)
    _place_words(fields, given, " ".join(words))
    values, problems = _read(fields, dict.fromkeys(inputs) | given)
    if problems:
        raise Refused(Code.BAD_INPUT, " ".join(problems.values()))
    return _written(values)


def is_made_of(args: Sequence[str], words: Sequence[str], documents: Sequence[InputDocument]) -> bool:
    """Whether `argument` made a run's `args` of this task. A proof's card has no fields to try that with."""
    values = (_object_in(args[0]) if len(args) == 1 else None) or {}
    items = (each for value in values.values() for each in (value if isinstance(value, list) else [value]))
    held = {as_text(each.get("text") if isinstance(each, dict) else each).strip() for each in items}
    given = [" ".join(words), *(document["text"] for document in documents)]
    return bool(values) and all(text.strip() in held for text in given if text.strip())


def checked(fields: Sequence[InputField], inputs: Mapping[str, Any]) -> InputsChecked:
    values, problems = _read(fields, inputs)
    plain = [field["name"] for field in fields if field["kind"] not in _DOCUMENTS]
    return {"problems": problems, "read": {name: as_text(values[name]) for name in plain if name in values}}


def input_warnings(inputs: Mapping[str, Any]) -> Iterator[str]:
    for value in inputs.values():
        for each in value if isinstance(value, list) else [value]:
            match each:
                case {"text": str(), "warnings": list(warnings)}:
                    yield from (f"{quoted(each.get('name'))}: {warning}" for warning in warnings)


def shown_inputs(args: Sequence[str]) -> list[ShownInput]:
    """Empty unless the one argument is just as we write inputs, so that showing them hides no other text."""
    values = _object_in(args[0]) if len(args) == 1 and args[0].startswith('{\n "') else None
    return [_shown(*each) for each in values.items()] if values and _written(values) == args[0] else []


def task_in_words(args: Sequence[str]) -> str:
    """For a list of runs."""
    return ", ".join(f"{each['name']}: {each['text']}" for each in shown_inputs(args)) or " ".join(args)


def _written(values: Json) -> str:
    return json.dumps(values, ensure_ascii=False, indent=1)


def _object_in(text: str) -> Json | None:
    with suppress(ValueError):
        if text.lstrip().startswith("{"):
            return dict(parse_json(text))
    return None


def _shown(name: str, value: Any) -> ShownInput:
    each = value if isinstance(value, list) and value else [value]
    is_documents = all(isinstance(one, dict) and one.keys() == {"name", "text"} for one in each)
    text = ", ".join(as_text(one["name"]) for one in each) if is_documents else as_text(value)
    return {"name": name, "text": text[:_SHOWN] + "…" * (len(text) > _SHOWN), "document": is_documents}


def _read(fields: Sequence[InputField], inputs: Mapping[str, Any]) -> tuple[Json, dict[str, str]]:
    names = [field["name"] for field in fields]
    known = f"Its inputs are {listed([quoted(name, 40) for name in names], most=40)}."
    problems = {
        name: f"This hermit has no input {quoted(name)}. {known}" for name in inputs if name not in names
    }
    values = {}
    for field in fields:
        name = field["name"]
        try:
            if not is_blank(inputs.get(name)):
                values[name] = read_value(field, inputs[name])
            elif field["default"] is not None:
                values[name] = field["default"]
            elif field["required"]:
                raise Unreadable("needs a value.")
        except Unreadable as why:
            problems[name] = f"The input {quoted(name)} {why}"
    return values, problems


def _place_documents(fields: Sequence[InputField], given: Json, documents: Sequence[InputDocument]) -> None:
    """In order, into the documents that are not named. A hermit that takes none gets their text."""
    left = list(documents)
    for field in fields:
        if left and field["kind"] in _DOCUMENTS and field["name"] not in given:
            count = 1 if field["kind"] == "document" else len(left)
            given[field["name"]], left = (
                [{"name": each["name"], "text": each["text"]} for each in left[:count]],
                left[count:],
            )
    if left and any(field["kind"] in _DOCUMENTS for field in fields):
        raise Refused(
            Code.BAD_INPUT,
            f"This hermit has no input left for {quoted(left[0]['name'])}. Give it fewer documents.",
        )
    _place_words(fields, given, "\n\n".join(each["text"] for each in left))


def _place_words(fields: Sequence[InputField], given: Json, text: str) -> None:
    if not text.strip():
        return
    named = _object_in(text)
    if named is None or not named.keys() <= {field["name"] for field in fields}:
        takers = (
            field["name"] for kinds in (("text",), _DOCUMENTS) for field in fields if field["kind"] in kinds
        )
        if (first := next(takers, None)) is None:
            names = listed([quoted(field["name"], 40) for field in fields], most=40)
            raise Refused(
                Code.BAD_INPUT, f"This hermit takes no task in words. Give its inputs by name: {names}."
            )
        named = {first: text}
    if twice := named.keys() & given.keys():
        raise Refused(
            Code.BAD_INPUT, f"The input {quoted(min(twice))} is given twice, once as the task. Give it once."
        )
    given |= named
