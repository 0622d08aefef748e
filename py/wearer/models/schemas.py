"""An answer that the hermit wants as JSON: reading its schema, asking for it, and finding it in a reply."""

import re
from dataclasses import replace
from typing import Any

from wearer.core.ports import Json
from wearer.core.text import as_text, parse_json
from wearer.models.conversation import Conversation
from wearer.models.frames import unwrapped
from wearer.models.loose import a_dict, a_text, either, unspelt
from wearer.models.tools import plain_schema
from wearer.models.written_calls import FENCED

_SCHEMA = ("responseschema", "responsejsonschema")
_FORMAT = ("responseformat", "outputformat")
SCHEMA_KEYS = (*_SCHEMA, *_FORMAT, "responsemimetype", "outputconfig")
_OPENING_LINE = re.compile(r"^[\[{]", re.MULTILINE)


def read_schema(settings: Json) -> Json | None:
    """In our spelling, or that of genai, OpenAI or Anthropic. Empty for JSON of any shape."""
    holder = a_dict(either(settings, "outputconfig", "text"))
    form = unspelt(either(settings, *_FORMAT) or holder.get("format"))
    schema = either(settings, *_SCHEMA)
    if schema is None:
        schema = (a_dict(form.get("jsonschema")) or form).get("schema")
    if isinstance(schema, dict):
        return a_dict(plain_schema(schema))
    if form.get("type") == "json_object":
        return {"type": "object"}
    return {} if a_text(settings.get("responsemimetype")) == "application/json" else None


def with_schema_in_words(conversation: Conversation) -> Conversation:
    """Every model is told. A server may ignore a schema, or enforce it without showing it to the model."""
    if conversation.schema is None:
        return conversation
    wish = "Your final answer must be JSON and nothing else, with no fence or remark."
    if conversation.schema:
        wish += f" It must fit this JSON Schema:\n{as_text(conversation.schema)}"
    return replace(conversation, system=f"{conversation.system}\n\n{wish}".lstrip("\n"))


def is_json(text: str) -> bool:
    try:
        parse_json(text)
    except ValueError:
        return False
    return True


def json_in(text: str, schema: Json) -> str | None:
    """The JSON that a reply gives as its answer, without any fence, remark or {"text": …} round it."""
    text = text.strip()
    is_wrapped = "text" not in a_dict(schema.get("properties")) and unwrapped(text).startswith(("{", "["))
    opening = _OPENING_LINE.search(text)
    apart = text[opening.start() : max(map(text.rfind, "]}")) + 1] if opening else ""
    places = [unwrapped(text) if is_wrapped else text, text, *FENCED.findall(text)[-1:], apart]
    return next((each.strip() for each in places if is_json(each)), None)


def is_strict(schema: Any) -> bool:
    """Whether OpenAI can enforce it: every object lists all of its fields, and requires each."""
    if isinstance(schema, list):
        return all(map(is_strict, schema))
    if not isinstance(schema, dict):
        return True
    if "properties" in schema or "object" in as_text(schema.get("type")):
        required = schema.get("required")
        needs_all = all(
            isinstance(required, list) and name in required for name in a_dict(schema.get("properties"))
        )
        if not needs_all or schema.get("additionalProperties") is not False:
            return False
    named = [
        each for key in ("properties", "$defs", "definitions") for each in a_dict(schema.get(key)).values()
    ]
    return is_strict([*named, schema.get("items"), schema.get("anyOf")])
