"""All that a Python hermit can ask of its wearer, and an agent loop on top of that.

    hermit.infer(text)                    the wearer's model answers
    hermit.http_get(url)                  a page, from a host that the wearer allows
    hermit.query(sql)                     rows of the data that the wearer attached
    hermit.run(doctrine, task, tools=[])  the model calls your functions until it has an answer

Every run compiles this file, so json is imported only where it is used, and inspect and typing never.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Json = dict[str, Any]

__all__ = ["Error", "Task", "http_get", "infer", "query", "read_task", "run"]

# For the card. A wearer reads from it that a JSON request is a conversation, and not a prompt.
INTERFACE = "Plain text, or JSON {system, messages, tools} answered by {text} or {function_call}."
BUFFER_BYTES = 262_144  # the most that one request can hold

_LAST_TURN = "Answer the task in plain words now, from the results so far."
_SHORTEST_RESULT = 200  # characters
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_ASYNC = 0x80  # inspect.CO_COROUTINE


class Error(Exception):
    """A request could not be sent, or the model gave no answer."""


def infer(text: str) -> str:
    """The model's reply. It remembers nothing of earlier calls."""
    return _ask("infer", text)


def http_get(url: str) -> str:
    """The body as text, or "ERROR: …" if there is none to give."""
    return _ask("http_get", url)


def query(sql: str) -> Json:
    """{"cols": […], "rows": […]} with every row of one read-only SELECT, or {"error": "…"}."""
    whole = page = _page(sql)
    while page.pop("truncated", False) or _looks_capped(len(page.get("rows", ()))):
        if not page["rows"]:
            return _incomplete("one row is too large for a reply. Select less of it, or raise buffer_bytes")
        inner = sql.strip().rstrip("; \t\n\v\f\r")
        page = _page(f"SELECT * FROM (\n{inner}\n) LIMIT -1 OFFSET {len(whole['rows'])}")
        if "error" in page:
            return _incomplete(f"asking for the rest, as a subquery, failed: {page['error']}")
        if page["rows"] and _is_random(sql):
            return _incomplete("random() gives other rows each time. Add a LIMIT, or shuffle in Python")
        whole["rows"] += page["rows"]
        if "warnings" in page:
            whole["warnings"] = list(dict.fromkeys(whole.get("warnings", []) + page["warnings"]))
    return whole


def run(doctrine: str, task: str, tools: Iterable[Callable[..., object]] = (), *, max_turns: int = 12) -> str:
    """The model's answer to the task, after at most `max_turns` calls of infer.

    The model is told each tool's name, docstring and type hints. It is given what a tool returns or raises.
    """
    if max_turns < 1:
        raise ValueError("max_turns must be at least 1.")
    offered: dict[str, _Tool] = {}
    for tool in map(_Tool, tools):
        if offered.setdefault(tool.name, tool) is not tool:
            raise ValueError(f"Two tools are called {tool.name}. Rename one.")
    declared = [tool.declaration for tool in offered.values()]
    messages: list[Json] = [{"role": "user", "content": task}]

    for turns_left in reversed(range(max_turns)):
        request = {"system": doctrine, "messages": messages, "tools": declared}
        if not turns_left and len(messages) > 1:
            # A small model tends to call any tool that it is told about.
            request = {"system": f"{doctrine}\n\n{_LAST_TURN}", "messages": messages}
        reply = _think(request)
        if not (call := reply.get("function_call")):
            return _text(reply["text"])
        if turns_left:
            name, args = str(call.get("name")), call.get("args") or {}
            messages.append({"role": "assistant", "function_call": {"name": name, "args": args}})
            messages.append({"role": "tool", "name": name, "content": _result(offered, name, args)})
    raise Error(f"The model gave no answer within max_turns={max_turns}. Raise it, or try another model.")


class Task:
    """The first argument, taken apart by `read_task`."""

    def __init__(self, text: str, notes: str, earlier: list[tuple[str, str]]) -> None:
        self.text = text  # what the user gave this time
        self.notes = notes  # as the wearer worded them
        self.earlier = earlier  # each question and answer that it follows up, oldest first


def read_task(argument: str) -> Task:
    """Tells the user's newest words from the conversation before them and the notes after them."""
    text = _without_notes(argument)
    notes = argument[len(text) :].strip()
    *turns, newest = text.removeprefix("Earlier question:\n").split("\n\nFollow-up question:\n")
    if not (turns and text.startswith("Earlier question:\n")):
        return Task(text, notes, [])
    return Task(newest, notes, [turn.partition("\n\nEarlier answer:\n")[::2] for turn in turns])


def _without_notes(text: str) -> str:
    """From the end, because a note may quote anything but its own fence."""
    while True:
        fence = text.rpartition("\n")[2]
        before, _, heading = text.rpartition(f":\n{fence}\n")[0].rpartition("\n")
        if len(fence) < 3 or fence.strip('"') or not heading.startswith("Note from "):
            return text
        text = before.removesuffix("\n")


def _ask(capability: str, text: str) -> str:
    """The only way out of the seal."""
    if not isinstance(text, str):
        raise TypeError(f"hermit.{capability} takes a str, not {type(text).__name__}.")
    try:
        import _hermit
    except ImportError:
        raise Error(
            "Nobody is wearing this hermit. Start it with `wearer run agent.py`, "
            "or test it inside `with hermit.testing.scripted(…)`."
        ) from None
    request = _utf8(text)
    if len(request) > BUFFER_BYTES:
        raise Error(f"{capability} takes {BUFFER_BYTES:,} bytes at most, not {len(request):,}. Send less.")
    return str(getattr(_hermit, capability)(request), "utf-8", "replace")


def _page(sql: str) -> Json:
    """As many rows as the wearer gives in one reply."""
    reply = _parsed(_ask("query", sql))
    if isinstance(reply, dict) and ("rows" in reply or "error" in reply):
        return reply
    return {"error": "the reply was cut short, or is not JSON. Select fewer rows, or raise buffer_bytes"}


def _looks_capped(rows: int) -> bool:
    """The contract lets a wearer cap the rows without saying so, and a cap is a round number."""
    return rows > 0 and (rows % 50 == 0 or rows % 64 == 0)


def _incomplete(cause: str) -> Json:
    return {"error": f"not all rows could be read, as {cause}"}


def _is_random(sql: str) -> bool:
    code = "".join("".join(sql.lower().split("'")[::2]).split())  # without its texts and spaces
    return "random(" in code or "randomblob(" in code


def _think(request: Json) -> Json:
    """A reply that is not in the JSON protocol counts as the answer."""
    text = infer(_fitted(request))
    reply = _parsed(text)
    if isinstance(reply, dict) and isinstance(reply.get("function_call"), dict):
        return reply
    return {"text": reply.get("text", text) if isinstance(reply, dict) else text}


def _fitted(request: Json) -> str:
    """Cuts the longest results until the request fits, and tells both the model and the wearer."""
    results = [message for message in request["messages"] if message["role"] == "tool"]
    while (size := len(_utf8(text := _text(request)))) > BUFFER_BYTES:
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


def _result(tools: dict[str, _Tool], name: str, args: object) -> str:
    """A mistake is a result too: the model can read it and try again."""
    if name not in tools:
        return f"Error: there is no tool called {name}. The tools are: {', '.join(tools) or 'none'}."
    try:
        return _text(tools[name].call(args))
    except Exception as error:
        outcome = f"{type(error).__name__}: {error}"
        print(f"hermit: {name} failed with {outcome[:300]}", file=sys.stderr)
        return f"Error: {outcome}"


class _Tool:
    """A function, as the model sees it and calls it."""

    def __init__(self, function: Callable[..., object]) -> None:
        inner: Any = function
        while hasattr(inner, "__wrapped__"):
            inner = inner.__wrapped__
        if not hasattr(inner, "__code__") or not inner.__name__.isidentifier():
            raise TypeError(f"A tool is a function or method written with def. Wrap {function!r} in one.")
        code, first = inner.__code__, 1 if hasattr(function, "__self__") else 0
        if code.co_posonlyargcount > first or code.co_flags & _ASYNC:
            raise TypeError(f"{inner.__name__} cannot be a tool with `async` or `/`. Wrap it in a plain def.")
        names = code.co_varnames[: code.co_argcount]
        defaults = zip(reversed(names), reversed(inner.__defaults__ or ()), strict=False)

        self.name: str = inner.__name__
        self.function = function
        self.defaults = dict(defaults) | (inner.__kwdefaults__ or {})
        self.kinds: dict[str, _Kind] = {}
        for name in code.co_varnames[first : code.co_argcount + code.co_kwonlyargcount]:
            try:
                self.kinds[name] = _kind(inner.__annotations__.get(name, object), inner.__globals__)
            except (NameError, TypeError) as error:
                raise TypeError(f"The type hint of `{name}` in {self.name} is unusable: {error}.") from None
            if self.kinds[name].optional:
                self.defaults.setdefault(name, None)
        self.declaration = {
            "name": self.name,
            "description": "\n".join(line.strip() for line in (inner.__doc__ or "").strip().splitlines()),
            "parameters": {
                "type": "object",
                "properties": {name: kind.schema for name, kind in self.kinds.items()},
                "required": [name for name in self.kinds if name not in self.defaults],
            },
        }

    def call(self, args: object) -> object:
        values = dict(self.defaults)
        for name, value in _kind(dict, {}).read(args, "the arguments").items():
            if name not in self.kinds:
                raise TypeError(
                    f"{self.name} has no `{name}`. It takes: {', '.join(self.kinds) or 'nothing'}."
                )
            kind = self.kinds[name]
            if value is not None or kind.optional or not kind.schema:  # otherwise null stands for "left out"
                values[name] = kind.read(value, f"`{name}`")
        if missing := [name for name in self.kinds if name not in values]:
            raise TypeError(f"{self.name} needs {', '.join(missing)}.")
        return self.function(**values)


class _Kind:
    """A type hint: its JSON Schema, and a conversion that raises ValueError for a value that does not fit."""

    def __init__(self, schema: Json, convert: Callable[[Any], Any], optional: bool = False) -> None:
        self.schema, self.convert, self.optional = schema, convert, optional

    def read(self, value: object, name: str) -> Any:
        try:
            return self.convert(value)
        except ValueError:
            raise ValueError(f"{name} must fit {_text(self.schema)}, not {_text(value)[:100]!r}.") from None


def _kind(hint: Any, scope: Json) -> _Kind:
    while isinstance(hint := getattr(hint, "__forward_arg__", hint), str):
        hint = eval(hint, scope)  # as under `from __future__ import annotations`
    origin, args = getattr(hint, "__origin__", hint), getattr(hint, "__args__", ())
    if hasattr(hint, "__metadata__"):  # Annotated[int, "what it means"]
        kind = _kind(origin, scope)
        if notes := [note for note in hint.__metadata__ if isinstance(note, str)]:
            kind.schema["description"] = " ".join(notes)
        return kind
    if str(origin) == "typing.Union" or isinstance(hint, type(int | str)):
        return _union([_kind(arg, scope) for arg in args if arg is not type(None)], type(None) in args)
    if str(origin) == "typing.Literal" or hasattr(hint, "__members__"):
        return _choice(list(args or hint))
    if origin is list:
        return _list(*(_kind(arg, scope) for arg in args or [object]))
    if origin is dict:
        return _dict(*(_kind(arg, scope) for arg in args or [str, object]))
    if hint in _TYPES:
        return _Kind({"type": _TYPES[hint]}, lambda value: _scalar(hint, value))
    if hint is object or str(hint) == "typing.Any":
        return _Kind({}, lambda value: value)
    raise TypeError(f"{hint!r} is not str, int, float, bool, list, dict, a Literal or an Enum")


def _scalar(wanted: type, value: object) -> object:
    """Small models send "3" or 3.0 for 3, and "True" or 1 for true."""
    if wanted is str and value is not None:
        return _text(value)
    parsed = _parsed(value)
    if wanted is bool and parsed in (0, 1):
        return bool(parsed)
    if type(parsed) in (int, float) and (wanted is float or (wanted is int and parsed % 1 == 0)):
        return wanted(parsed)
    raise ValueError


def _choice(choices: list[Any]) -> _Kind:
    """Where nothing matches exactly, any case will do, and so will the name of an Enum's member."""
    values = [_plain(choice) for choice in choices]
    exact = dict(zip(map(_text, values), choices, strict=True))
    loose = {choice.name.lower(): choice for choice in choices if hasattr(choice, "name")}
    loose |= {text.lower(): choice for text, choice in exact.items()}

    def convert(value: object) -> object:
        for known, text in (exact, _text(value)), (loose, _text(value).strip().lower()):
            if text in known:
                return known[text]
        raise ValueError

    types = {_TYPES.get(type(value)) for value in values}
    schema = {"type": types.pop()} if len(types) == 1 and None not in types else {}
    return _Kind({**schema, "enum": values}, convert)


def _list(item: _Kind) -> _Kind:
    def convert(value: object) -> object:
        parsed = _parsed(value)  # it may come as JSON text, or as a single item
        return [item.convert(each) for each in (parsed if isinstance(parsed, list) else [value])]

    return _Kind({"type": "array", "items": item.schema}, convert)


def _dict(key: _Kind, item: _Kind) -> _Kind:
    def convert(value: object) -> object:
        if not isinstance(parsed := _parsed(value), dict):
            raise ValueError
        return {key.convert(name): item.convert(each) for name, each in parsed.items()}

    return _Kind({"type": "object"} | ({"additionalProperties": item.schema} if item.schema else {}), convert)


def _union(options: list[_Kind], optional: bool) -> _Kind:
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
    return _Kind(schemas[0] if len(schemas) == 1 else {"anyOf": schemas}, convert, optional)


def _parsed(value: object) -> Any:
    """The value that a text spells, in JSON or as True or False. Anything else stays as it is."""
    import json

    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    try:
        return json.loads(word if word in ("true", "false") else value)
    except (ValueError, RecursionError):
        return value


def _text(value: object) -> str:
    """A str as it is, and anything else as JSON."""
    import json

    return value if isinstance(value, str) else json.dumps(_plain(value), ensure_ascii=False)


def _plain(value: Any) -> Any:
    """The nearest thing that JSON can hold."""
    if hasattr(type(value), "__members__"):
        return _plain(value.value)
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and value - value == 0):
        return value
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="replace")
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if hasattr(value, "__dataclass_fields__"):
        return {name: _plain(getattr(value, name)) for name in value.__dataclass_fields__}
    if hasattr(value, "keys"):
        return {_text(_plain(key)): _plain(item) for key, item in dict(value).items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=_text)
    if isinstance(value, list | tuple | range | type({}.keys()) | type({}.values())) or hasattr(
        value, "__next__"
    ):
        return [_plain(item) for item in value]
    return str(value)


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")
