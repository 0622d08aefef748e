"""The ways in which chat templates write a call's name and arguments."""

import json
import re
from typing import Any, NamedTuple

from wearer.core.ports import Json
from wearer.models.loose import a_dict, a_text, arguments, dicts, either, json_or_none, outline

_NAME = r"(?:functions\.)?([\w.-]{1,128}+)"
_TAGGED = re.compile(r'<(?:function=|(?:function|invoke) name=)"?([^"<>\n]{1,128})"?>')
_KEYED = re.compile(rf"{_NAME}\s*(?=<arg_key>|</tool_call>)")
_NAMED = re.compile(
    rf"(?:function<｜tool▁sep｜>|call:|\[)?{_NAME}(?::\d+)?(?:\[CALL_ID\]\w+)?\s*+"
    r"(?:\[ARGS\]|<\|(?:tool_call_argument_begin|message)\|>|<｜tool▁sep｜>|```json)?\s*(?=[{(])"
)
_PARAMETER = re.compile(
    r'\s*<(?:parameter(?:=| name=)"?([^"<>\n]{1,128})"?[^<>\n]{0,40}>'
    r"|arg_key>([^<]{1,128})</arg_key>\s*<arg_value>)"
)
# Models often forget to close a parameter before the next, or before the call's end.
_VALUE_END = re.compile(r"</parameter>|</arg_value>|(?=\n<parameter[= ]|</function>|</invoke>)")
_CALL_END = re.compile(r"\s*</(?:function|invoke|tool_call)>")
_STRING = r""""(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?|<\|"\|>.*?(?:<\|"\|>|\Z)"""
_BRACKET = re.compile(rf"{_STRING}|([\[{{(])|([\]}})])", re.DOTALL)
_WORD = re.compile(rf"({_STRING})|([A-Za-z_]\w*+)(\s*+[=:])?", re.DOTALL)
_CONSTANTS = {"True": "true", "False": "false", "None": "null"}
_JSON_NAME = re.compile(r"""name["']?\s*:\s*["']([^"']{1,128})""")


class Written(NamedTuple):
    name: str
    args: Json | None  # None if they are broken
    end: int  # where it stops in the text
    others: tuple[tuple[str, Json | None], ...] = ()  # the further calls of a list in JSON


def read_call(text: str, at: int, schemas: dict[str, Json]) -> Written | None:
    """The call that begins at `at`. None if what stands there is in no notation."""
    if tag := _TAGGED.match(text, at) or _KEYED.match(text, at):
        following = text[tag.end() :].lstrip()[:1]
        if following in ("<", ""):
            return Written(tag[1], *_parameters(text, tag.end(), schemas.get(tag[1], {})))
        end = _closing(text, tag.end())
        return Written(tag[1], arguments(text[tag.end() : end]), end) if following == "{" else None
    if named := _NAMED.match(text, at):
        end = _closing(text, named.end())
        given = text[named.end() : end]
        if given.startswith("(") and given.endswith(")"):
            given = given[1:-1] if given.startswith("({") else f"{{{given[1:-1]}}}"
        return Written(named[1], arguments(_as_json(given)), end)
    if not re.compile(r"\[?\s*\{").match(text, at):
        return None
    end = _closing(text, at)
    if call := json_call(text[at:end]):
        return call._replace(end=end)
    name = _JSON_NAME.search(text, at, end)
    # Quotes may be what is broken, so it is unknown where this one stops.
    return Written(name[1] if name else "", None, end if outline(text[at:end]) else len(text))


def json_call(text: str) -> Written | None:
    """`text` as a whole, if it is JSON that names a function and has the form of a call."""
    value = outline(text)
    entries = dicts([value]) or dicts(value) or [{}]
    own = [{"function_call": each} for each in dicts(entries[0].get("function_calls"))]
    calls = [_named(each) for each in own or dicts(entries[0].get("tool_calls")) or entries]
    if not calls[0]:
        return None
    return Written(*calls[0], len(text), tuple(call or ("", None) for call in calls[1:]))


def _named(entry: Json) -> tuple[str, Json | None] | None:
    about = a_dict(either(entry, "function_call", "function")) or entry
    given = either(about, "args", "arguments", "parameters")
    name = a_text(about.get("name"))
    looks_like_one = given is not None or "function_call" in entry
    return (name, arguments(given)) if name and looks_like_one else None


def _closing(text: str, at: int) -> int:
    """Just past the bracket that closes the first one from `at`."""
    depth = 0
    for token in _BRACKET.finditer(text, at):
        depth += bool(token[1]) - bool(token[2])
        if token[2] and depth <= 0:
            return token.end()
    return len(text)


def _as_json(text: str) -> str:
    """Python's literals and keywords, and Gemma's bare keys and marked strings."""

    def respelt(word: re.Match[str]) -> str:
        if word[3]:
            return f'"{word[2]}":'
        if word[0].startswith("<"):
            return json.dumps(word[0][5:-5])
        if word[0].startswith("'"):
            escapes = {"\\'": "'", '"': '\\"'}
            return '"' + re.sub(r'\\.|"', lambda each: escapes.get(each[0], each[0]), word[0][1:-1]) + '"'
        return _CONSTANTS.get(word[0], word[0])

    return _WORD.sub(respelt, text)


def _parameters(text: str, at: int, schema: Json) -> tuple[Json | None, int]:
    args: Json = {}
    while parameter := _PARAMETER.match(text, at):
        if not (end := _VALUE_END.search(text, parameter.end())):
            return None, len(text)
        key = parameter[1] or parameter[2]
        value = text[parameter.end() : end.start()].removeprefix("\n").removesuffix("\n")
        args[key] = _typed(value, _types(a_dict(a_dict(schema.get("properties")).get(key)), schema))
        at = end.end()
    closed = _CALL_END.match(text, at)
    return (args, closed.end()) if closed else (None, len(text))


def _types(field: Json, schema: Json) -> list[Any]:
    named = a_dict(either(schema, "$defs", "definitions"))
    types: list[Any] = []
    for option in (field, *dicts(either(field, "anyOf", "oneOf", "allOf"))):
        about = a_dict(named.get(a_text(option.get("$ref")).rpartition("/")[2])) or option
        kind, choices = about.get("type"), about.get("enum")
        types += kind if isinstance(kind, list) else [kind]
        if isinstance(choices, list) and any(isinstance(choice, str) for choice in choices):
            types.append("string")
    return types


def _typed(text: str, types: list[Any]) -> Any:
    """Tags hold only text. What does not fit its type stays text, for the hermit to judge."""
    spelt = _as_json(text.strip())
    if spelt == "null" and ("null" in types or "string" not in types):
        return None
    value = None if "string" in types else json_or_none(spelt)
    if "integer" in types and isinstance(value, float) and value.is_integer():
        return int(value)
    return text if value is None else value
