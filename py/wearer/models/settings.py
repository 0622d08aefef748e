"""Asking again without a setting of the hermit's that a server refuses."""

import re
from collections.abc import Callable
from dataclasses import replace

from wearer.errors import Code
from wearer.models.conversation import Conversation, Thought
from wearer.models.rejection import ModelFailed, is_slip, refuses_forcing, refuses_tools

_NAMES = {
    "schema": re.compile(r"schema|response.?(format|mime)|text\.format|output.(config|format)|grammar", re.I),
    "temperature": re.compile(r"temperature", re.I),
}
_BAD_REQUEST = (400, 404, 422)
_WARNINGS = {
    "schema": "The server refused the hermit's response schema, so only the prompt asked for it.",
    "temperature": "The server refused the hermit's temperature, so the model used its own.",
}
NO_TEMPERATURE = "The hermit asked for a temperature, which this kind of model cannot be given."


def without_refused(
    ask: Callable[[Conversation], Thought], conversation: Conversation, refused: list[tuple[str, object]]
) -> Thought:
    """`refused` has each setting, with its value, that this server is known to refuse. It grows."""
    asked = {name: value for name in _NAMES if (value := getattr(conversation, name)) is not None}
    sent = {name: value for name, value in asked.items() if (name, value) not in refused}
    dropped: dict[str, object] = {}
    while True:
        schema, temperature = sent.get("schema"), sent.get("temperature")
        try:
            thought = ask(replace(conversation, schema=schema, temperature=temperature))
        except ModelFailed as failure:
            if not (name := _to_blame(failure, list(sent))):
                raise
            dropped[name] = sent.pop(name)
        else:
            refused += dropped.items()
            thought.warnings += [_WARNINGS[name] for name in dropped]
            return thought


def _to_blame(failure: ModelFailed, sent: list[str]) -> str | None:
    """The one that the server names. If it gives no cause that we know, any of them may be at fault."""
    if failure.code != Code.MODEL_ERROR or is_slip(failure):
        return None
    named = [name for name in sent if _NAMES[name].search(failure.words)]
    if named and failure.http_status in (
        *_BAD_REQUEST,
        500,
        501,
    ):  # local servers answer a bad schema with 500
        return named[0]
    is_unexplained = not (refuses_tools(failure) or refuses_forcing(failure))
    return sent[0] if sent and is_unexplained and failure.http_status in _BAD_REQUEST else None
