"""Calls that a model wrote into its text, told apart from an answer that only mentions one."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from wearer.core.nesting import TooDeep, value_is_too_deep
from wearer.core.ports import Json
from wearer.errors import Code, Paused
from wearer.models.conversation import Call, Tool
from wearer.models.markers import without_code
from wearer.models.notations import Written, json_call, read_call

_OPENER = re.compile(
    r"(?:(?:<(?:\w{1,9}:)?(?:tool_calls?|function_calls?|TOOLCALL)>|\[TOOL_(?:CALLS|REQUEST)\]"
    r"|<\|(?:python_tag|python_start|tool_call(?:_start|_begin|s_section_begin)?)\|?>"
    r"|<｜tool▁calls?▁begin｜>|<\|channel\|>commentary to=)\s*+)++"
    r"|(?=<function=|<(?:function|invoke) name=)"
)
_CLOSERS = re.compile(r"(?:\s|[\]`]|</[\w:]+>|<[|｜]?[\w▁]+[|｜]>|\[END_TOOL_REQUEST\])*+")
_JSON_CALL = re.compile(
    r"""\{\s*+["']?(?:(function_calls?)|name["']?\s*:\s*["'][^"']{1,128}["']\s*,\s*["']?(?:args|arguments|parameters))"""
    r"""["']?\s*:"""
)
FENCED = re.compile(r"```\w*+(.*?)```", re.DOTALL)
_BETWEEN = re.compile(rf"(?:{_CLOSERS.pattern}[,;])?{_CLOSERS.pattern}")
_MOST_TRIED = 8
_MOST_READINGS = 64


def find_calls(text: str, tools: Sequence[Tool]) -> tuple[list[Call], str]:
    """The calls to `tools`, up to any that is malformed, and what is wrong with that one."""
    schemas = {tool.name: tool.parameters for tool in tools}
    fenced = FENCED.fullmatch(text.strip())
    text = (fenced[1] if fenced and "\n```" not in fenced[1] else text).strip()
    calls: list[Call] = []
    for _ in range(_MOST_READINGS):
        found = _first(text, schemas, follows=bool(calls)) if tools else ""
        if isinstance(found, str):
            return calls, found
        for name, args in (found.name, found.args), *found.others:
            if name not in schemas or args is None:
                return calls, _slip(name, args, text)
            if value_is_too_deep(args):
                raise Paused(
                    Code.MODEL_ERROR, f"The model's call cannot be read: {TooDeep()}. Resume to ask again."
                )
            calls.append(Call(name, args))
        between = _BETWEEN.match(text, found.end)
        text = text[between.end() if between else found.end :]
    return calls, f"{_MOST_READINGS} calls or more, which is too many for one reply"


def _first(text: str, schemas: dict[str, Json], follows: bool) -> Written | str:
    """Otherwise what is wrong with the attempt at a call, or "" if there is none."""
    # Straight after a call, the next needs no opening mark of its own.
    written = read_call(text, 0, schemas) if follows else None
    if written and written.name in schemas and _stands_alone(text, 0, written):
        return written
    slip = ""
    for written, is_all in _attempts(text, schemas):
        if written.name in schemas and written.args is not None:
            return written
        if written.name in schemas or is_all:
            slip = slip or _slip(written.name, written.args, text)
    return slip


def _slip(name: str, args: Json | None, text: str) -> str:
    if args is None:
        return f"a function call that cannot be read: {text}"
    return f"a call to {name}, which is not on offer"


def _attempts(text: str, schemas: dict[str, Json]) -> Iterator[tuple[Written, bool]]:
    """Each with whether the reply can be nothing but a call, whatever function it names."""
    if whole := json_call(text):
        yield whole, "function_call" in text[:20]
        return
    if text.startswith("[") and text.endswith(")]") and (listed := read_call(text, 0, schemas)):
        yield listed, False
    plain = without_code(text)
    for opener in islice(_OPENER.finditer(plain), _MOST_TRIED):
        written = read_call(text, opener.end(), schemas)
        if written and _stands_alone(text, opener.start(), written):
            yield written, opener.start() == 0
    if _OPENER.search(text) and not _JSON_CALL.match(text):
        return
    # JSON is what the prompt asks for, so it counts in a fence too, and with a remark round it.
    for fence in islice(FENCED.finditer(text), _MOST_TRIED):
        if written := json_call(fence[1]):
            yield written._replace(end=fence.end()), False
    end = plain.rfind("}") + 1
    if written := json_call(text[plain.find("{") : end]):
        yield written._replace(end=end), False
    for start in islice(_JSON_CALL.finditer(text), _MOST_TRIED):
        written = read_call(text, start.start(), schemas)
        is_quoted = text[: start.start()].endswith("`")
        if written and not is_quoted and _stands_alone(text, start.start(), written):
            yield written, start.start() == 0 and bool(start[1])


def _stands_alone(text: str, start: int, written: Written) -> bool:
    """Markup that is part of a sentence is being talked about."""
    before = text[:start].rstrip(" \t")
    closers = _CLOSERS.match(text, written.end)
    after = closers.end() if closers else written.end
    # What follows may be a further call.
    between = text[written.end : after]
    is_last = "\n" in between or bool(_OPENER.search(between)) or text[after : after + 1] in ",;<[{"
    return before[-1:] in "\n.!?:。" and (is_last or written.args is None)
