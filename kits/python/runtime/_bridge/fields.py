"""What the three model APIs share in a request. Whatever is not carried is refused or mentioned."""

from typing import Any

from _bridge.wire import Json, Refused, mention

# These are for a provider's accounts, logs and caches, and have no bearing on the answer.
_BOOKKEEPING = """model stream stream_options user metadata store service_tier safety_identifier
    prompt_cache_key prompt_cache_options prompt_cache_retention cache_control prediction inference_geo speed
    usage user_profile_id workspace_id"""
# These tune one model, and the wearer chooses another.
_TUNING = """top_p top_k min_p seed frequency_penalty presence_penalty repetition_penalty reasoning
    reasoning_effort thinking effort verbosity truncation context_management provider"""
_TEXT_PARTS = {"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}


def check_rest(fields: Json) -> None:
    """Takes the fields that are left once an API has read those that it carries."""
    for name, value in fields.items():
        if name in _TUNING.split() and value is not None:
            mention(f"`{name}` is not sent, as the wearer sets up its own model.")
        elif name not in _BOOKKEEPING.split() and value not in (None, False, "", []):
            raise cannot_carry(f"`{name}`")


def cannot_carry(what: str) -> Refused:
    return Refused(
        f"A hermit cannot send {what} to its wearer's model, which takes only text and the script's own "
        "functions, and stores nothing. Leave it out, or send what it stands for as text."
    )


def text_of(content: str | list[Json] | None) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    for part in content:
        if part["type"] not in _TEXT_PARTS:
            raise cannot_carry(f"content of the type `{part['type']}`")
    return "\n".join(part[_TEXT_PARTS[part["type"]]] for part in content)


def function_in(tool: Json) -> Json:
    """OpenAI's tools, and choices of one, hold the function in Chat Completions and are it in Responses."""
    if tool["type"] != "function":
        raise cannot_carry(f"a tool of the type `{tool['type']}`")
    return tool.get("function", tool)


def choice_in(choice: str | Json | None) -> str | Json | None:
    return {"name": function_in(choice)["name"]} if isinstance(choice, dict) else choice


def schema_in(form: Json | None) -> Json | None:
    """An empty schema stands for any JSON."""
    kind: Any = form["type"] if form else "text"
    if kind not in ("text", "json_object", "json_schema"):
        raise cannot_carry(f"the format `{kind}`")
    if kind == "text":
        return None
    about = form.get("json_schema", form)
    described = {"description": about["description"]} if about.get("description") else {}
    return described | about["schema"] if about.get("schema") else {}
