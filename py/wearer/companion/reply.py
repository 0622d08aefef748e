"""What the companion answers."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from wearer.core.ports import Json


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


def json_reply(value: Json, status: int = 200) -> Reply:
    return Reply(status, {"Content-Type": "application/json"}, json.dumps(value).encode())


class Rejected(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        # OpenAI's shape, so that any client shows the words.
        self.reply = json_reply({"error": {"message": message}}, status)
