"""A tool's declaration as a function, with the signature and docstring that frameworks read."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any, Literal, Protocol, cast

from wearer.api.results import Result
from wearer.api.runs import wear
from wearer.core.ports import Json
from wearer.core.shapes.hermits import ToolDeclaration

_TYPES = {"string": str, "number": float, "integer": int, "boolean": bool, "array": list[str]}


class Tool(Protocol):
    __name__: str
    name: str
    description: str
    parameters: Json  # a JSON Schema

    def __call__(self, *args: Any, **arguments: Any) -> Any: ...


def function_for(
    declared: ToolDeclaration,
    prepare: Callable[[Json], Json],
    tell: Callable[[Result, Json], str],
    asynchronous: bool,
) -> Tool:
    """`prepare` turns the arguments into `wear`'s options, and `tell` its result into the tool's."""
    properties, required = declared["parameters"]["properties"], declared["parameters"]["required"]
    names = sorted(properties, key=lambda name: name not in required)
    signature = Signature(
        [_parameter(name, properties[name], name in required) for name in names], return_annotation=str
    )

    def blocking(*args: Any, **named: Any) -> str:
        options = prepare(signature.bind(*args, **named).arguments)
        return tell(wear(**options), options)

    async def awaited(*args: Any, **named: Any) -> str:
        from wearer.api.async_runs import wear_async

        options = prepare(signature.bind(*args, **named).arguments)
        return tell(await wear_async(**options), options)

    tool = awaited if asynchronous else blocking
    about = "".join(f"    {name}: {properties[name]['description']}\n" for name in names)
    tool.__name__ = tool.__qualname__ = declared["name"]
    tool.__doc__ = f"{declared['description']}\n\nArgs:\n{about}"
    tool.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()} | {
        "return": str
    }
    vars(tool).update(declared, __signature__=signature)
    return cast(Tool, tool)


def _parameter(name: str, schema: Json, required: bool) -> Parameter:
    kind: Any = cast(Any, Literal)[tuple(schema["enum"])] if "enum" in schema else _TYPES[schema["type"]]
    if required:
        return Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=kind)
    return Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=kind | None, default=None)
