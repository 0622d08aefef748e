"""Mounted hermits as plain functions, for an agent framework."""

import inspect
from typing import Any, Protocol, cast

from wearer.api.results import Result
from wearer.api.roster import mount_of, mounted
from wearer.api.runs import wear
from wearer.core.cards.card import read_card
from wearer.core.cards.tools import as_tools
from wearer.core.ports import Json
from wearer.errors import Code, WearerError, WrongCall, quoted
from wearer.native.resolve.names import Untrusted
from wearer.native.store.mount import Mount

_SET_BY_THE_TOOL = (
    "card",
    "task",
    "task_file",
    "args",
    "index",
    "shell",
    "hash",
    "resume",
    "rewind",
    "accept",
)
_OUTPUT_SHOWN = 1000


class Tool(Protocol):
    __name__: str
    name: str
    description: str
    parameters: Json  # a JSON Schema

    def __call__(self, task: str) -> str: ...


class NotDone(WearerError):
    """A tool's run did not succeed."""

    def __init__(self, card_id: str, result: Result) -> None:
        assert result.error
        printed = (result.stderr or result.stdout).strip()[-_OUTPUT_SHOWN:]
        last_words = f" It printed {quoted(printed, _OUTPUT_SHOWN)}" if printed else ""
        if result.held:
            last_words += f" Unfinished, and not an answer: {quoted(result.held['reply'], _OUTPUT_SHOWN)}"
        message = f"{card_id}: {result.error.message}{last_words}"
        super().__init__(Code(result.error.code), _with_warnings(message, result))
        self.result = result


def tools(**options: Any) -> list[Tool]:
    """One function for each mounted hermit. `options` are those of `wear`, such as `brain`.

    Each takes a task and gives the hermit's output and any warnings, or raises a WearerError with the
    run's `result`.
    """
    allowed = inspect.signature(wear).parameters.keys() - _SET_BY_THE_TOOL
    if unknown := sorted(options.keys() - allowed):
        raise WrongCall(f"`tools` has no option `{unknown[0]}`. It takes {', '.join(sorted(allowed))}.")
    mounts = mounted()
    declared = as_tools(read_card(mount.card) for mount in mounts)
    return [_tool(mount, each["name"], options) for mount, each in zip(mounts, declared, strict=True)]


def _with_warnings(text: str, result: Result) -> str:
    """They come first, as a framework may cut a long text."""
    warnings = "".join(f"Warning: {warning}\n" for warning in result.warnings)
    return f"{warnings}\n{text}" if warnings else text


def _tool(mount: Mount, name: str, options: Json) -> Tool:
    def tool(task: str) -> str:
        result = wear(Untrusted(mount.id), task, hash=mount_of(mount.id).hash, **options)
        if result.status != "done":
            raise NotDone(mount.id, result)
        return _with_warnings(result.stdout, result)

    task = mount.parameters["properties"]["task"]["description"]
    tool.__name__ = tool.__qualname__ = name
    tool.__doc__ = f"{mount.description}\n\nArgs:\n    task: {task}\n"
    vars(tool).update(name=name, description=mount.description, parameters=mount.parameters)
    return cast(Tool, tool)
