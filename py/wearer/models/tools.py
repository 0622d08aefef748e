"""A hermit's tool declarations, as plain JSON Schema under names that every provider takes."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from wearer.core.ports import Json
from wearer.models.conversation import AUTO, Called, Conversation, Tool, ToolChoice
from wearer.models.loose import a_dict, a_text, dicts, either, json_or_none, unspelt

_SCHEMA_KEYS = ("parametersJsonSchema", "parameters_json_schema", "parameters", "input_schema")
_HOLDS_SCHEMAS = ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not")
_NAMES_SCHEMAS = ("properties", "$defs", "definitions")
_ONLY_GENAI = ("nullable", "propertyOrdering", "property_ordering", "example")
_COUNT = re.compile(r"(min|max)(Items|Length|Properties)")


def read_tools(declared: object) -> list[Tool]:
    """A provider's built-in tools, such as a web search, have no name here and are left out."""
    tools = {}
    for entry in dicts(declared):
        grouped = dicts(either(entry, "functionDeclarations", "function_declarations"))
        for about in grouped or [a_dict(entry.get("function")) or entry]:
            if name := a_text(about.get("name")):
                # ADK gives ["null", "object"] for a pointer, and providers take only "object" at the top.
                schema = {
                    "type": "object",
                    "properties": {},
                    **plain_schema(a_dict(either(about, *_SCHEMA_KEYS))),
                }
                schema["type"] = "object"
                tools[name] = Tool(name, a_text(about.get("description")), schema)
    return list(tools.values())


def read_tool_choice(given: object, tools: list[Tool]) -> ToolChoice:
    """A word, a tool's name, or an object in the style of OpenAI, Anthropic or genai."""
    fields = unspelt(given)
    fields = unspelt(fields.get("functioncallingconfig")) or fields
    word = a_text(given) or a_text(either(fields, "mode", "type"))
    if tools and word.lower() == "none":
        return ToolChoice("none")
    if not tools or word.lower() in ("auto", "validated"):
        return AUTO
    named = (a_dict(fields.get("function")) or fields).get("name") or given
    allowed = fields.get("allowedfunctionnames")
    names = [tool.name for tool in tools if tool.name in (allowed if isinstance(allowed, list) else [named])]
    if names or word.lower() in ("required", "any"):
        return ToolChoice("required", names[0] if len(names) == 1 else "")
    return AUTO


def plain_schema(schema: Any) -> Any:
    """genai writes types in capitals, nullability as a flag, and enums and counts as text."""
    if isinstance(schema, list):
        return [plain_schema(each) for each in schema]
    if isinstance(schema, bool):  # ADK's schema for `any`, which Ollama cannot decode
        return {} if schema else {"not": {}}
    if not isinstance(schema, dict):
        return schema
    plain: Json = {}
    for key, value in schema.items():
        if key in _HOLDS_SCHEMAS and not (key == "additionalProperties" and isinstance(value, bool)):
            value = plain_schema(value)
        elif key in _NAMES_SCHEMAS:
            value = {name: plain_schema(each) for name, each in a_dict(value).items()}
        elif _COUNT.fullmatch(key) and isinstance(value, str):
            value = json_or_none(value)
        if key not in _ONLY_GENAI and (value is not None or key in ("const", "default")):
            plain[key] = value
    if kind := a_text(schema.get("type")).lower():
        plain["type"] = [kind, "null"] if schema.get("nullable") and kind != "null" else kind
    if kind in ("integer", "number") and isinstance(options := schema.get("enum"), list):
        plain["enum"] = [json_or_none(each) if isinstance(each, str) else each for each in options]
    return plain


def with_safe_names(conversation: Conversation) -> tuple[Conversation, Callable[[str], str]]:
    """Also gives the way back from a safe name to the hermit's own."""
    safe: dict[str, str] = {}
    own: dict[str, str] = {}

    def rename(name: str) -> str:
        if name not in safe:
            plain = re.sub(r"^(?![A-Za-z_])|[^A-Za-z0-9_-]", "_", name)[:64]
            safe[name] = f"{plain[:56]}_{len(own)}" if plain in own else plain
            own[safe[name]] = name
        return safe[name]

    tools = [tool._replace(name=rename(tool.name)) for tool in conversation.tools]
    turns = [
        turn._replace(call=turn.call._replace(name=rename(turn.call.name)))
        if isinstance(turn, Called)
        else turn
        for turn in conversation.turns
    ]
    mode, required = conversation.tool_choice
    choice = ToolChoice(mode, required and rename(required))
    return replace(conversation, tools=tools, turns=turns, tool_choice=choice), lambda name: own.get(
        name, name
    )
