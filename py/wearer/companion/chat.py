"""A brain command, offered in the shape of OpenAI's Chat Completions."""

import secrets
import time
from collections.abc import Callable
from typing import cast

from wearer.companion.children import CommandFailed
from wearer.companion.command import BrainCommand
from wearer.companion.reply import Rejected, Reply, json_reply
from wearer.core.ports import Json
from wearer.core.shapes.needs import Message
from wearer.errors import quoted
from wearer.models.frames import as_prompt
from wearer.models.remote import COMMAND_FINGERPRINT

# Clients retry a 5xx, and each try may cost money.
_FAILED_DEPENDENCY = 424


def list_models(command: BrainCommand) -> Reply:
    return json_reply({"object": "list", "data": [{"id": command.name, "object": "model"}]})


def complete(command: BrainCommand, request: Json, abandoned: Callable[[], bool]) -> Reply:
    # A receipt names the model that was asked for, so no other may answer.
    if request.get("model") != command.name:
        raise Rejected(404, f"The model {quoted(request.get('model'))} does not exist. Use {command.name}.")
    if request.get("tools"):
        raise Rejected(400, f"{command.name} does not support tools. Describe them in the prompt.")
    if request.get("stream"):
        raise Rejected(400, "The companion cannot stream. Leave `stream` out.")
    try:
        text = command.answer(_prompt(request.get("messages")), abandoned)
    except CommandFailed as error:
        raise Rejected(_FAILED_DEPENDENCY, str(error)) from None
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    about = {"id": f"chatcmpl-{secrets.token_hex(8)}", "created": int(time.time()), "model": command.name}
    return json_reply(
        {**about, "object": "chat.completion", "system_fingerprint": COMMAND_FINGERPRINT, "choices": [choice]}
    )


def _prompt(messages: object) -> str:
    turns = [_turn(message) for message in messages] if isinstance(messages, list) else []
    if not turns:
        raise Rejected(400, "The request has no messages. Send a list of {role, content}.")
    return as_prompt([cast(Message, {"role": role, "content": text}) for role, text in turns])


def _turn(message: object) -> tuple[str, str]:
    match message:
        case {"role": str(role), "content": str(text)}:
            return role, text
        case {"role": str(role), "content": list(parts)} if all(
            isinstance(part, dict) and isinstance(part.get("text"), str) for part in parts
        ):
            return role, "\n".join(part["text"] for part in parts)
    raise Rejected(400, "A command reads only text. Give each message a `role` and text as `content`.")
