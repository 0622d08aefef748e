"""A call that a model wrote into its text, told apart from an answer that only mentions one."""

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
    r"""\{\s*+["']?(?:(function_call)|name["']?\s*:\s*["'][^"']{1,128}["']\s*,\s*["']?(?:args|arguments|parameters))"""
    r"""["']?\s*:"""
)
_FENCED = re.compile(r"```\w*+(.*?)```", re.DOTALL)
_MOST_TRIED = 8


def find_call(text: str, tools: Sequence[Tool]) -> Call | str:
    """The first call to one of `tools`. Otherwise what is wrong with the attempt at one, or "" if none."""
    schemas = {tool.name: tool.parameters for tool in tools}
    fenced = _FENCED.fullmatch(text.strip())
    text = (fenced[1] if fenced else text).strip()
    slip = ""
    for written, is_all in _attempts(text, schemas) if tools else ():
        if written.name in schemas and written.args is not None:
            if value_is_too_deep(written.args):
                raise Paused(
                    Code.MODEL_ERROR, f"The model's call cannot be read: {TooDeep()}. Resume to ask again."
                )
            return Call(written.name, written.args)
        if written.name in schemas or (is_all and written.args is None):
            slip = slip or f"a function call that cannot be read: {text}"
        elif is_all:
            slip = slip or f"a call to {written.name}, which is not on offer"
    return slip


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
    for fence in islice(_FENCED.finditer(text), _MOST_TRIED):
        if written := json_call(fence[1]):
            yield written, False
    if written := json_call(text[plain.find("{") : plain.rfind("}") + 1]):
        yield written, False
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
    is_last = "\n" in text[written.end : after] or text[after : after + 1] in ",;<[{"
    return before[-1:] in "\n.!?:。" and (is_last or written.args is None)
