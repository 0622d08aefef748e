"""Getting a whole conversation into Ollama, which by default drops what does not fit, without a word."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from wearer.core.ports import Json
from wearer.core.text import encode
from wearer.errors import Code
from wearer.models.conversation import Conversation, Thought
from wearer.models.dialects import ollama as dialect
from wearer.models.endpoint import Endpoint
from wearer.models.frames import framed
from wearer.models.loose import a_dict, a_text, dicts, total
from wearer.models.rejection import ModelFailed

_KEEPS_PROMPTS_SINCE = (0, 12, 6)  # earlier versions ignore `truncate` and `shift`
_USUAL_CONTEXT = 4096
_LEAST_CONTEXT = 2048  # the default of early versions
_MARKERS = 32  # the most tokens that a template puts round a message
_REPLY_ROOM = 1024


@dataclass
class Ollama:
    """A server that may be Ollama. Both functions take a route under its /api, and a body."""

    endpoint: Endpoint
    look_up: Callable[[str, Json | None], Json]  # gives {} for any failure
    complete: Callable[[str, Json], Json]
    version: tuple[int, ...] | None = None  # None until it is asked, and empty if it tells none

    def keeps_prompts(self) -> bool:
        if not self.version:
            told = a_text(self.look_up("version", None).get("version"))
            self.version = tuple(map(int, re.findall(r"[0-9]{1,4}", told)[:3]))
        # A build from source has no number.
        return self.version == (0, 0, 0) or self.version >= _KEEPS_PROMPTS_SINCE

    def is_likely(self, conversation: Conversation) -> bool:
        """Whether to ask its version first. Any other Ollama gives itself away in its first reply."""
        preset, origin = self.endpoint.preset, self.endpoint.base.origin
        if preset == "ollama" or self.version:
            return True
        is_unknown = not preset and self.version is None and origin.is_private
        return is_unknown and sum(_sizes(conversation)) > _USUAL_CONTEXT

    def ask(self, conversation: Conversation) -> Thought:
        """Another context reloads the model, so the loaded one stays until Ollama finds it too small."""
        context, is_last_try = self._loaded_context(), False
        while True:
            try:
                body = dialect.request(self.endpoint, conversation, context)
                thought = dialect.thought(self.complete("chat", body))
            except ModelFailed as failure:
                if failure.code != Code.PROMPT_CUT:
                    raise
                held = context or self._loaded_context() or _USUAL_CONTEXT
                if not (context := self._larger(held, sum(_sizes(conversation)) // 4 + _REPLY_ROOM)):
                    raise ModelFailed(
                        Code.PROMPT_CUT,
                        f"The conversation does not fit {self.endpoint.name}, which holds {held:,} tokens "
                        "at most. Choose a model with a larger context",
                    ) from None
                continue
            if thought.stop != "length":
                return thought
            held = context or self._loaded_context() or _USUAL_CONTEXT
            if (thought.tokens_in or 0) + (thought.tokens_out or 0) + _MARKERS < held:
                return thought
            # Only once, since a model that rambles would fill any context.
            if is_last_try or not (context := self._larger(held, held + 4 * _REPLY_ROOM)):
                thought.reply_cut = (
                    f"The prompt and the reply filled its context of {held:,} tokens. "
                    "Choose a model with a larger one, if this one has no more"
                )
                return thought
            is_last_try = True

    def doubt(self, conversation: Conversation, thought: Thought) -> str:
        """Why a reply from another of its routes may be to only a part of the conversation."""
        read, sizes = thought.tokens_in or 0, _sizes(conversation)
        context = self._loaded_context() or max(_LEAST_CONTEXT, _power_of_two(read))
        # It drops whole messages from the front, if the next would not fit. No token is under a byte.
        dropped = max(sizes[1:-1], default=0)
        # A lone message is cut to the context, or to half of it. A reply makes room by dropping some too.
        is_halved = abs(read - context // 2) <= _MARKERS and sum(sizes) > context
        if not is_halved and read + max(dropped, thought.tokens_out or 0) + _MARKERS < context:
            return ""
        return (
            f"Ollama drops what does not fit its context of {context:,} tokens, and this one cannot be told "
            "not to. Update it to 0.12.6 or later and let the wearer reach its /api, "
            "or raise OLLAMA_CONTEXT_LENGTH"
        )

    def _loaded_context(self) -> int | None:
        model = self.endpoint.model.lower()
        for each in dicts(self.look_up("ps", None).get("models")):
            if a_text(each.get("name")).lower() in (model, f"{model}:latest"):
                return total(each.get("context_length"))
        return None

    def _larger(self, held: int, wanted: int) -> int | None:
        """None if the model was trained for no more. Ollama would silently load it with that much."""
        about = a_dict(self.look_up("show", {"model": self.endpoint.model}).get("model_info"))
        trained = total(about.get(f"{about.get('general.architecture')}.context_length")) or 1 << 17
        return min(_power_of_two(max(wanted, held + 1)), trained) if held < trained else None


def _sizes(conversation: Conversation) -> list[int]:
    """In bytes: the system text with the tools, and then each message."""
    words = framed(conversation)
    return [len(encode(text)) for text in (words.system, *(turn.text for turn in words.turns))]


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()
