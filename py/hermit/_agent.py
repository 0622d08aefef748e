"""The agent loop."""

from __future__ import annotations

import sys

from hermit._calls import BUFFER_BYTES, Error, infer
from hermit._kinds import Kind, kind_of
from hermit._tools import Tool, result_of
from hermit._values import as_text, from_json, utf8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar, overload

    Json = dict[str, Any]
    Tools = Iterable[Callable[..., object]]
    Output = TypeVar("Output")

# For the card. A wearer reads from it that a JSON request is a conversation, and not a prompt.
INTERFACE = "Plain text, or JSON {system, messages, tools} answered by {text} or {function_call}."

_LAST_TURN = "Answer the task in plain words now, from the results so far."
_LAST_TURN_IN_JSON = "Answer the task now, from the results so far."
_SHORTEST_RESULT = 200  # characters


if TYPE_CHECKING:

    @overload
    def run(doctrine: str, task: str, tools: Tools = (), *, max_turns: int = 12) -> str: ...
    @overload
    def run(
        doctrine: str, task: str, tools: Tools = (), *, output: type[Output], max_turns: int = 12
    ) -> Output: ...


def run(doctrine: str, task: str, tools: Tools = (), *, output: Any = str, max_turns: int = 12) -> Any:
    """The model's answer to the task, after at most `max_turns` calls of infer.

    The model is told each tool's name, docstring and type hints. It is given what a tool returns or raises.
    With `output`, such as a dataclass or a pydantic model, it is asked until its answer is one of those.
    """
    if max_turns < 1:
        raise ValueError("max_turns must be at least 1.")
    offered: dict[str, Tool] = {}
    for tool in map(Tool, tools):
        if offered.setdefault(tool.name, tool) is not tool:
            raise ValueError(f"Two tools are called {tool.name}. Rename one.")
    wanted = None if output is str else _output_kind(output)
    if wanted:  # in words too, as a wearer may ignore `response_schema`
        doctrine += f"\n\nYour answer must be only JSON that fits this schema: {as_text(wanted.schema)}"
    declared = [tool.declaration for tool in offered.values()]
    messages: list[Json] = [{"role": "user", "content": task}]
    misfit = ""

    for turns_left in reversed(range(max_turns)):
        request: Json = {"system": doctrine, "messages": messages, "tools": declared}
        if misfit or (not turns_left and len(messages) > 1):
            # A small model tends to call any tool that it is told about.
            last = _LAST_TURN_IN_JSON if wanted else _LAST_TURN
            request = {"system": f"{doctrine}\n\n{last}", "messages": messages}
        if wanted and not request.get("tools"):  # many models call no tool once they are held to a schema
            request["response_schema"] = wanted.schema
        reply = infer(_fitted(request))
        call, text = _call_or_text(reply)
        if call:
            if turns_left:
                name, args = str(call.get("name")), call.get("args") or {}
                messages.append({"role": "assistant", "function_call": {"name": name, "args": args}})
                messages.append({"role": "tool", "name": name, "content": result_of(offered, name, args)})
        elif wanted is None:
            return text
        else:
            try:
                return _read_answer(wanted, text, reply)
            except ValueError as error:
                misfit = f" Its last did not fit: {error}"
                messages.append({"role": "assistant", "content": text})
                messages.append({"role": "user", "content": f"That does not fit: {error}\nAnswer again."})
    raise Error(
        f"The model gave no answer within max_turns={max_turns}. Raise it, or try another model.{misfit}"
    )


def _output_kind(output: object) -> Kind:
    try:
        return kind_of(output, {})
    except (NameError, TypeError) as error:
        raise TypeError(f"`output` is unusable: {error}.") from None


def _call_or_text(reply: str) -> tuple[Json | None, str]:
    """A reply that is not in the JSON protocol counts as the answer."""
    fields = from_json(reply)
    if not isinstance(fields, dict):
        return None, reply
    call = fields.get("function_call")
    return call if isinstance(call, dict) else None, as_text(fields.get("text", reply))


def _read_answer(wanted: Kind, text: str, reply: str) -> object:
    """Models put JSON in a fence. A wearer with no protocol gives it bare, perhaps with a field `text`."""
    fenced = text.split("```")[1:-1]
    value = from_json(
        fenced[0].removeprefix("json") if len(fenced) == 1 and from_json(text) is text else text
    )
    if isinstance(value, str) and "text" in wanted.schema.get("properties", ()):
        value = from_json(reply)
    return wanted.read(value, "the answer")


def _fitted(request: Json) -> str:
    """Cuts the longest results until the request fits, and tells both the model and the wearer."""
    results = [message for message in request["messages"] if message["role"] == "tool"]
    while (size := len(utf8(text := as_text(request)))) > BUFFER_BYTES:
        longest = max(results, key=lambda result: len(result["content"]), default={"content": ""})
        if len(longest["content"]) < 2 * _SHORTEST_RESULT:
            raise Error(
                f"The conversation takes {size:,} bytes, and the buffer holds {BUFFER_BYTES:,}. "
                "Shorten the task, or work through it in parts."
            )
        kept = min(len(longest["content"]), BUFFER_BYTES) // 2
        longest["content"] = f"{longest['content'][:kept]}\n[Cut after {kept:,} characters, to fit.]"
        print(f"hermit: cut a result of {longest['name']} to {kept:,} characters, to fit.", file=sys.stderr)
    return text
