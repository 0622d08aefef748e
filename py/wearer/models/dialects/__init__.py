"""One module for each model API. Each builds requests and reads replies, and sends nothing."""

from typing import Protocol

from wearer.core.ports import Json
from wearer.models.conversation import Conversation, Thought
from wearer.models.dialects import anthropic, chat, gemini, responses
from wearer.models.endpoint import Endpoint


class Dialect(Protocol):
    MODELS: str  # the route that lists them

    def headers(self, endpoint: Endpoint) -> dict[str, str]: ...

    def request(self, endpoint: Endpoint, conversation: Conversation) -> tuple[str, Json]:
        """The route under the base, and the body."""

    def thought(self, reply: Json) -> Thought: ...

    def models(self, listing: Json) -> list[str]: ...


DIALECTS: dict[str, Dialect] = {
    "openai": chat,
    "responses": responses,
    "anthropic": anthropic,
    "gemini": gemini,
}
