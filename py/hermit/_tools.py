"""Functions, as a model sees them and calls them."""

from __future__ import annotations

import sys

from hermit._kinds import Fields, kind_of
from hermit._values import as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine
    from typing import Any


class Tool:
    def __init__(self, function: Callable[..., object]) -> None:
        inner = unwrapped(function)
        if not hasattr(inner, "__code__") or not inner.__name__.isidentifier():
            raise TypeError(f"A tool is a function or method written with def. Wrap {function!r} in one.")
        code, first = inner.__code__, 1 if hasattr(function, "__self__") else 0
        if code.co_posonlyargcount > first:
            raise TypeError(f"{inner.__name__} cannot be a tool with `/`. Wrap it in a plain def.")
        names, defaults = parameters_of(inner)

        self.name: str = inner.__name__
        self.function = function
        kinds = {}
        for name in names[first:]:
            try:
                kinds[name] = kind_of(inner.__annotations__.get(name, object), inner.__globals__)
            except (NameError, TypeError) as error:
                raise TypeError(f"The type hint of `{name}` in {self.name} is unusable: {error}.") from None
        self.parameters = Fields(self.name, kinds, defaults)
        self.declaration = {
            "name": self.name,
            "description": "\n".join(line.strip() for line in (inner.__doc__ or "").strip().splitlines()),
            "parameters": self.parameters.schema,
        }


def unwrapped(function: Any) -> Any:
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return function


def parameters_of(function: Any) -> tuple[tuple[str, ...], dict[str, object]]:
    """Their names, and the defaults of those that have one."""
    code = function.__code__
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    from_last = zip(reversed(names[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False)
    return names, dict(from_last) | (function.__kwdefaults__ or {})


def result_of(tools: dict[str, Tool], name: str, args: object) -> str:
    """A mistake is a result too: the model can read it and try again."""
    if name not in tools:
        return f"Error: there is no tool called {name}. The tools are: {', '.join(tools) or 'none'}."
    try:
        values = tools[name].parameters.read(args, "the arguments")
    except ValueError as error:
        return _failure(name, error)
    try:
        result: Any = tools[name].function(**values)
        return as_text(awaited(result) if hasattr(result, "cr_code") else result)
    except Exception as error:
        outcome, trace = _failure(name, error), error.__traceback__
        while trace and trace.tb_frame.f_globals.get("__name__", "").startswith(("hermit.", "asyncio.")):
            trace = trace.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return outcome


def _failure(name: str, error: Exception) -> str:
    outcome = f"{type(error).__name__}: {error}"
    print(f"hermit: {name} failed with {outcome[:300]}", file=sys.stderr)
    return f"Error: {outcome}"


def awaited(work: Coroutine[Any, Any, object], loops: str = "asyncio") -> object:
    """The packer cannot follow a computed import, so asyncio is there only if the script needs it."""
    try:
        asyncio = __import__(loops)
    except ImportError:
        try:
            while True:
                work.send(None)
        except StopIteration as done:
            return done.value
    # `run` may itself be called in a loop, which then stands still until it returns.
    outer, loop = asyncio._get_running_loop(), asyncio.new_event_loop()
    asyncio._set_running_loop(None)
    try:
        return loop.run_until_complete(work)
    finally:
        loop.close()
        asyncio._set_running_loop(outer)
