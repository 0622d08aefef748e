"""`@hermit.main`: from the first argument to a function's inputs, and from its result to the output."""

from __future__ import annotations

import sys

from hermit import _person
from hermit._kinds import Kind, kind_of
from hermit._markdown import markdown
from hermit._tools import awaited, parameters_of, unwrapped
from hermit._values import from_json, plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Function = TypeVar("Function", bound=Callable[..., object])


def main(function: Function) -> Function:
    """Calls the function with the hermit's inputs if its script is `__main__`, and hands back its result."""
    if unwrapped(function).__globals__["__name__"] == "__main__":
        # A wearer calls it once the script has ended, so it may use what is defined below it.
        afterwards = getattr(sys.modules.get("_hermit"), "afterwards", None)
        if afterwards is None:
            _run(function)
        else:
            afterwards.append(lambda: _run(function))
    return function


def _run(function: Callable[..., Any]) -> None:
    try:
        inputs = _inputs(unwrapped(function), sys.argv[1] if sys.argv[1:] else "")
    except ValueError as error:
        sys.exit(str(error))
    result = function(**inputs)
    if hasattr(result, "cr_code"):
        result = awaited(result)
    if result is not None:
        parts = plain(result, lambda leaf: leaf)  # once, as it may hold a generator
        print(result if _words_itself(result) else markdown(parts))
        _person.mark("data", plain(parts, _for_programs))


def _inputs(function: Any, argument: str) -> dict[str, object]:
    """Our wearer has checked them. A stock host passes on whatever it was given."""
    names, defaults = parameters_of(function)
    kinds = {}
    for name in names:
        unhinted = str if defaults.get(name) is None else type(defaults[name])
        kinds[name] = kind_of(function.__annotations__.get(name, unhinted), function.__globals__)
    given, values = _by_name(argument, kinds), {}
    for name, kind in kinds.items():
        if (value := given.get(name)) is not None:
            values[name] = value if kind.is_text and isinstance(value, str) else kind.read(value, f"`{name}`")
        elif name not in defaults:
            if not kind.optional:
                raise ValueError(f"The input `{name}` is missing. {_usage(kinds)}")
            values[name] = None
    return values


def _by_name(argument: str, kinds: dict[str, Kind]) -> dict[str, object]:
    given = from_json(argument)
    if isinstance(given, dict) and given.keys() <= kinds.keys():
        return given
    if not kinds or not argument.strip():
        return {}
    takers = [name for name, kind in kinds.items() if kind.is_text]
    takers += [name for name, kind in kinds.items() if _is_document(kind.schema)]
    if not takers:
        raise ValueError(f"This hermit takes no plain text. {_usage(kinds)}")
    return {takers[0]: argument}


def _is_document(schema: dict[str, Any]) -> bool:
    return bool(schema.get("items", schema).get("format") == "document")


def _usage(kinds: dict[str, Kind]) -> str:
    return f"Give one JSON object as the first argument. Its keys can be: {', '.join(kinds)}."


def _words_itself(value: object) -> bool:
    """Whether it has a `__str__` of its own. Every Enum and pydantic model has one, for debugging."""
    home = getattr(type(value).__str__, "__module__", "builtins")
    return home.partition(".")[0] not in ("builtins", "enum", "pydantic")


def _for_programs(leaf: Any) -> object:
    if hasattr(leaf, "isoformat"):
        return leaf.isoformat()
    if hasattr(leaf, "is_finite") and leaf.is_finite():  # a Decimal
        return int(leaf) if leaf.as_tuple().exponent >= 0 else plain(float(leaf))
    return str(leaf)
