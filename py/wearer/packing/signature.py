"""Reads the parameters of the function under @hermit.main as a JSON Schema, without running anything."""

import ast
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from textwrap import dedent
from typing import Any, NamedTuple

Json = dict[str, Any]
Function = ast.FunctionDef | ast.AsyncFunctionDef

DECORATOR = "hermit.main"
_TEXT = {"type": "string"}
_DOCUMENT = {
    "type": "object",
    "format": "document",
    "properties": {"name": _TEXT, "text": _TEXT},
    "required": ["text"],
}
_SCHEMAS: dict[str, Json] = {
    "str": _TEXT,
    "int": {"type": "integer"},
    "float": {"type": "number"},
    "bool": {"type": "boolean"},
    "decimal.Decimal": {"type": "number"},
    "datetime.date": {"type": "string", "format": "date"},
    "hermit.Document": _DOCUMENT,
}
_ENUMS = {"enum.Enum", "enum.StrEnum", "enum.IntEnum"}
_DETAILS = {"title": "string", "description": "string", "minimum": "number", "maximum": "number"}
_HINTS = (
    "Use str, int, float, Decimal, bool, date, a Literal, hermit.Document or list[hermit.Document], "
    "or an Enum or alias that this file defines once"
)
_NOTES = 'Write a description, or any of {"title": "…", "description": "…", "minimum": 0, "maximum": 9}'
_ARGS = re.compile(r"^(?:Args|Arguments|Parameters):\n((?:[ \t]+.*\n|\n)+)", re.M)
_ARG = re.compile(r"^(\w+) *(?:\(.*?\))? *:(.*\n(?:[ \t]+.*\n)*)", re.M)


class Signature(NamedTuple):
    line: int  # of the decorator, or of the error
    inputs: Json
    error: str = ""


class _Unreadable(Exception):
    def __init__(self, node: ast.expr | ast.arg, reason: str) -> None:
        self.line, self.reason = node.lineno, reason


def read_signature(tree: ast.Module, dotted: Callable[[ast.AST], str]) -> Signature | None:
    """`dotted` gives the full name of something that comes from an import."""
    for function in tree.body:
        if isinstance(function, Function):
            for decorator in function.decorator_list:
                if dotted(decorator) == DECORATOR:
                    try:
                        _refuse_calls(tree, function)
                        return Signature(decorator.lineno, _Script(tree, dotted).inputs(function))
                    except _Unreadable as error:
                        return Signature(error.line, {}, error.reason)
                    except RecursionError:
                        return Signature(function.lineno, {}, "A hint or default here refers to itself.")
    return None


def bound_name(node: ast.AST) -> str:
    """The name to which this gives a value, if any."""
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else ""
    if isinstance(node, ast.arg):
        return node.arg
    return node.name if isinstance(node, Function | ast.ClassDef) else ""


def _top_level(tree: ast.Module) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [tree]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, Function | ast.ClassDef | ast.Lambda):
            waiting += ast.iter_child_nodes(node)


def _refuse_calls(tree: ast.Module, function: Function) -> None:
    for node in _top_level(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == function.name:
            raise _Unreadable(node, f"@hermit.main calls `{function.name}` itself. Remove this call.")


class _Script:
    """Hints and values, in the light of what the script's top level defines."""

    def __init__(self, tree: ast.Module, dotted: Callable[[ast.AST], str]) -> None:
        self._dotted = dotted
        self._bindings = Counter(map(bound_name, _top_level(tree)))
        self._values = {name: value for name, value in _assignments(tree.body) if self._bindings[name] == 1}
        self._enums = {
            each.name: self._members(each)
            for each in tree.body
            if isinstance(each, ast.ClassDef) and _ENUMS.intersection(map(dotted, each.bases))
        }

    def inputs(self, function: Function) -> Json:
        given, about = function.args, _described(ast.get_docstring(function) or "")
        for odd in filter(None, [*given.posonlyargs, given.vararg, given.kwarg]):
            raise _Unreadable(odd, f"`{odd.arg}` cannot be an input. Give each a plain name, with no * or /.")
        defaults = [*[None] * (len(given.args) - len(given.defaults)), *given.defaults, *given.kw_defaults]
        properties, required = {}, []
        for parameter, written in zip([*given.args, *given.kwonlyargs], defaults, strict=True):
            name, default = parameter.arg, self._value(written) if written else None
            if parameter.annotation:
                schema, optional = self._hint(parameter.annotation)
            elif isinstance(self._resolved(written), ast.Constant | ast.UnaryOp | None):
                schema, optional = _SCHEMAS.get(type(default).__name__, _TEXT), False
            else:
                raise _Unreadable(parameter, f"`{name}` needs a type hint. {_HINTS}.")
            schema = dict(schema)
            if name in about:
                schema.setdefault("description", about[name])
            if written and default not in (None, []):
                if not _fits(default, schema):
                    raise _Unreadable(
                        written, f"The default of `{name}` does not fit its hint. Change either."
                    )
                schema["default"] = default
            elif not written and not optional:
                required.append(name)
            properties[name] = schema
        return {"type": "object", "properties": properties, "required": required}

    def _hint(self, written: ast.expr) -> tuple[Json, bool]:
        """Its schema, and whether it allows None."""
        node = self._resolved(written)
        match node:
            case ast.Constant(value=str(text)):
                return self._hint(_parsed(text, node))
            case ast.BinOp(op=ast.BitOr()):
                return self._union(node, [node.left, node.right])
            case ast.Subscript():
                first, *rest = (
                    node.slice.elts or [node] if isinstance(node.slice, ast.Tuple) else [node.slice]
                )
                match self._name(node.value):
                    case "typing.Optional":
                        return self._hint(first)[0], True
                    case "typing.Union":
                        return self._union(node, [first, *rest])
                    case "typing.Literal":
                        values = [self._value(each) for each in [first, *rest]]
                        return {"enum": [each for each in values if each is not None]}, None in values
                    case "typing.Annotated":
                        schema, optional = self._hint(first)
                        return schema | self._details(rest), optional
                    case "list" | "typing.List" if self._hint(first) == (_DOCUMENT, False):
                        return {"type": "array", "items": _DOCUMENT}, False
            case ast.Name(id=name) if self._enums.get(name):
                return {"enum": list(dict.fromkeys(self._enums[name].values()))}, False
            case _ if self._name(node) in _SCHEMAS:
                return _SCHEMAS[self._name(node)], False
        raise _Unreadable(node, f"`{ast.unparse(node)}` cannot be an input. {_HINTS}.")

    def _union(self, node: ast.expr, members: list[ast.expr]) -> tuple[Json, bool]:
        kinds = [each for each in members if not (isinstance(each, ast.Constant) and each.value is None)]
        if len(kinds) != 1:
            raise _Unreadable(node, f"An input has one type, but `{ast.unparse(node)}` has more. Choose one.")
        return self._hint(kinds[0])[0], len(members) > 1

    def _details(self, notes: list[ast.expr]) -> Json:
        """Of what follows the type in Annotated."""
        details: Json = {}
        for note in map(self._resolved, notes):
            if isinstance(note, ast.Constant) and isinstance(note.value, str):
                details["description"] = f"{details.get('description', '')} {note.value}".strip()
                continue
            unreadable = _Unreadable(note, f"Packing cannot read `{ast.unparse(note)}`. {_NOTES}.")
            if not isinstance(note, ast.Dict):
                raise unreadable
            for key, value in zip(note.keys, map(self._value, note.values), strict=True):
                name = str(key and self._value(key))
                if not _fits(value, {"type": _DETAILS.get(name)}):
                    raise unreadable
                details[name] = value
        return details

    def _value(self, written: ast.expr) -> Any:
        """As JSON has it."""
        node = self._resolved(written)
        try:
            match node:
                case ast.Constant(value=None | str() | int() | float()):
                    return _finite(node.value)
                case ast.UnaryOp(op=ast.USub()):
                    return -self._value(node.operand)
                case ast.List(elts=[]) | ast.Tuple(elts=[]):
                    return []
                case ast.Attribute(value=ast.Name(id=name)) if name in self._enums:
                    return self._enums[name][node.attr]
                case ast.Call(args=[number], keywords=[]) if self._name(node.func) == "decimal.Decimal":
                    value = _finite(float(self._value(number)))
                    return int(value) if value.is_integer() else value
                case ast.Call() if self._name(node.func) == "datetime.date":
                    named = {str(each.arg): self._value(each.value) for each in node.keywords}
                    return date(*map(self._value, node.args), **named).isoformat()
        except (TypeError, ValueError, LookupError, OverflowError):
            pass
        advice = 'Write the value out, as in 3, "kind", Decimal("0.5") or date(2026, 4, 5), or use None'
        raise _Unreadable(
            node, f"Packing runs no code, so it cannot work out `{ast.unparse(node)}`. {advice}."
        )

    def _members(self, enum: ast.ClassDef) -> dict[str, str]:
        """Each member's choice: its value if that is a text, and else its name, which says more."""
        lower = "enum.StrEnum" in map(self._dotted, enum.bases)
        return {
            name: value.value
            if isinstance(value, ast.Constant) and isinstance(value.value, str)
            else (name.lower() if lower else name)
            for name, value in _assignments(enum.body)
            if not name.startswith("_")
        }

    def _resolved(self, node: Any) -> Any:
        if isinstance(node, ast.Name) and node.id in self._values:
            return self._resolved(self._values[node.id])
        return node

    def _name(self, written: ast.expr) -> str:
        node = self._resolved(written)
        built_in = node.id if isinstance(node, ast.Name) and node.id not in self._bindings else ""
        return self._dotted(node).replace("typing_extensions.", "typing.") or built_in


def _assignments(statements: list[ast.stmt]) -> Iterator[tuple[str, ast.expr]]:
    statement: Any
    for statement in statements:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)])
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr())
            ):
                yield name, statement.value  # type: ignore[misc]
            case _ if type(statement).__name__ == "TypeAlias":  # which Python 3.11 lacks
                yield statement.name.id, statement.value


def _parsed(hint: str, place: ast.expr) -> ast.expr:
    try:
        return ast.increment_lineno(ast.parse(hint.strip(), mode="eval").body, place.lineno - 1)
    except (SyntaxError, ValueError):
        raise _Unreadable(place, f"{hint!r} is not a type. To describe an input, use Annotated.") from None


def _finite(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError
    return value


def _fits(value: object, schema: Json) -> bool:
    if "enum" in schema:
        return value in schema["enum"]
    kinds: dict[str, list[type]] = {
        "string": [str],
        "integer": [int],
        "number": [int, float],
        "boolean": [bool],
    }
    return type(value) in kinds.get(schema["type"], [])


def _described(docstring: str) -> dict[str, str]:
    """What its section `Args:` says of each parameter."""
    section = _ARGS.search(f"{docstring}\n")
    entries = _ARG.findall(dedent(section[1])) if section else []
    return {name: " ".join(text.split()) for name, text in entries if text.strip()}
