"""Writes web/api/shapes.ts from the shapes and tables in Python. With --check, fails if it is out of date."""

import importlib
import json
import pkgutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_overloads,
    is_typeddict,
)

from scripts.workspace import ROOT, find_node
from wearer import errors
from wearer.core import shapes, urls
from wearer.core.cards.index import DEFAULT_REMOTE
from wearer.core.policy.approvals import DENIED
from wearer.core.policy.budget import SPENT_CODES
from wearer.core.runs.verification import REFUTED, UNCHECKED
from wearer.core.shapes import hermits, needs, records

TARGET = ROOT / "web/api/shapes.ts"
HEADER = (
    "/** Written by `python -m scripts.generate_types` from py/wearer/core/shapes. Change those, not this. */"
)
BUILT_IN: dict[object, str] = {str: "string", int: "number", float: "number", bool: "boolean", Any: "unknown"}
BUILT_IN |= {None: "null", NoneType: "null", needs.Attachment: "Blob"}
OPEN = {hermits.CardJson}  # these may hold other keys too
TABLES = {
    "BY_EDIT": records.BY_EDIT,
    "BY_HAND": records.BY_HAND,
    "DEFAULT_REMOTE": DEFAULT_REMOTE,
    "DENIED": DENIED,
    "NEARBY_HOST": urls.NEARBY_HOST,
    "NOT_GRANTED": records.NOT_GRANTED,
    "PRIVATE_NOTES": records.PRIVATE_NOTES,
    "PROOF_ELEMENT": records.PROOF_ELEMENT,
    "REFUTED": REFUTED,
    "SPENT_BUDGETS": {code: budget for budget, code in SPENT_CODES.items()},
    "UNCHECKED": UNCHECKED,
    "WALL_SOURCE": urls.WALL_SOURCE,
    "WARNING_NOTES": records.WARNING_NOTES,
}


def declared() -> dict[object, str]:
    """Each shape and each named union, with its name in TypeScript."""
    found = pkgutil.iter_modules(shapes.__path__, f"{shapes.__name__}.")
    names: dict[object, str] = {errors.Code: "Code"}
    for module in (errors, *(importlib.import_module(each.name) for each in found)):
        for name, value in vars(module).items():
            if is_typeddict(value) or get_origin(value) in (Literal, Union, UnionType):
                names.setdefault(value, name.removesuffix("Json"))
    return names


NAMES = declared()


def spelled(hint: Any) -> str:
    return BUILT_IN.get(hint) or NAMES.get(hint) or spelled_out(hint)


def spelled_out(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Literal or hint is errors.Code:
        return " | ".join(map(json.dumps, parts or hint))
    if origin in (Annotated, NotRequired):
        return spelled(parts[0])
    if origin in (Union, UnionType):
        return " | ".join(map(spelled, parts))
    if origin is list:
        return f"({spelled(parts[0])})[]"
    if origin is tuple:
        return f"[{', '.join(map(spelled, parts))}]"
    if origin in (dict, Mapping):
        return f"Record<{spelled(parts[0])}, {spelled(parts[1])}>"
    if origin is Callable:
        return f"{{ input: {spelled(parts[0][0])}; result: {spelled(parts[1])} }}"
    raise TypeError(f"{hint} has no spelling in TypeScript. Use one that has, or add it to {__name__}.")


def comment(text: str | None) -> str:
    return f"/** {text} */\n" if text else ""


def field(shape: Any, name: str, hint: Any) -> str:
    inner = get_args(hint)[0] if get_origin(hint) is NotRequired else hint
    about = get_args(inner)[1] if get_origin(inner) is Annotated else None
    return f"{comment(about)}{name}{'?' * (name in shape.__optional_keys__)}: {spelled(hint)};"


def declarations() -> Iterator[str]:
    for shape, name in NAMES.items():
        if is_typeddict(shape):
            fields = [field(shape, *each) for each in shape.__annotations__.items()]
            fields += ["[other: string]: unknown;"] * (shape in OPEN)
            yield "\n".join([f"{comment(shape.__doc__)}export interface {name} {{", *fields, "}"])
        else:
            yield f"export type {name} = {spelled_out(shape)};"
    yield "\n".join(["/** What answers each kind of need. */", "export interface Answers {", *answers(), "}"])
    for name, value in TABLES.items():
        yield f"export const {name} = {json.dumps(value)}{' as const' * isinstance(value, dict)};"


def answers() -> Iterator[str]:
    for overload in get_overloads(needs.Ask.__call__):
        asked, answer = overload.__annotations__.values()
        for need in get_args(asked) or [asked]:
            yield f"{get_args(need.__annotations__['kind'])[0]}: {spelled(answer)};"


def generated() -> str:
    biome = [find_node()[0], "node_modules/@biomejs/biome/bin/biome", "format", f"--stdin-file-path={TARGET}"]
    text = "\n\n".join([HEADER, *declarations()])
    return subprocess.run(biome, input=text, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        TARGET.write_text(generated())
    elif TARGET.read_text() != generated():
        sys.exit(f"{TARGET.relative_to(ROOT)} is out of date. Run `python -m scripts.generate_types`.")
