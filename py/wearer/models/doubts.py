"""Whether a model read all of its prompt, and finished its reply."""

import re

from wearer.core.text import encode
from wearer.errors import quoted
from wearer.models.conversation import Conversation, Said, Thought, Turn
from wearer.models.frames import framed

# Servers' words for why a reply ended, in lower case.
_AT_A_LIMIT = {"length", "max_tokens", "max_output_tokens", "continuation"}
_OUT_OF_CONTEXT = {"model_context_window_exceeded", "model_length"}
_FILTERED = {"content_filter", "refusal", "safety", "recitation", "blocklist", "prohibited_content", "spii"}
_GIVEN_UP = {"error", "abort", "cancelled", "failed", "incomplete", "in_progress", "pause_turn"}
_GIVEN_UP |= {"insufficient_system_resource", "repetition", "language", "other"}
# Each of these takes about a token at the very least. Spaces and rules of dashes can take next to none.
_PIECE = re.compile(r"[^\W\d_]{1,12}|\d{1,4}")
_SMALLEST_CONTEXT = 250  # a lower count is a placeholder, or what was left over from a cache


def ran_out(thought: Thought) -> bool:
    return thought.stop.lower() in _AT_A_LIMIT | _OUT_OF_CONTEXT


def note_doubts(thought: Thought, conversation: Conversation) -> None:
    """Adds what any server's reply can show, unless a brain that knows more has given the cause."""
    thought.prompt_cut = thought.prompt_cut or _too_few_tokens(thought, conversation)
    if _met_the_hermits_limit(thought, conversation):
        thought.reply_cut = ""
    elif cause := thought.reply_cut or _why_unfinished(thought):
        thought.reply_cut = cause
        if thought.text.strip():
            thought.refusal = ""  # what it wrote first is paid for, and may be of use


def _why_unfinished(thought: Thought) -> str:
    stop, word = thought.stop.lower(), quoted(thought.refusal or thought.stop, 500)
    if stop in _AT_A_LIMIT:
        return (
            f"It ran out of tokens ({word}). Raise its limit on a reply "
            "(`max_tokens`, --max-tokens or the server's own) or its context"
        )
    if stop in _OUT_OF_CONTEXT:
        return f"The prompt and the reply filled its context ({word}). Give it a larger one"
    if stop in _FILTERED:
        return f"A filter stopped it ({word}). Choose another model, or change that rule"
    return f"The server broke it off ({word}). Check the server" if stop in _GIVEN_UP else ""


def _met_the_hermits_limit(thought: Thought, conversation: Conversation) -> bool:
    """A hermit that asks for a short reply expects a cut text. It cannot tell that arguments were cut."""
    limit = conversation.max_tokens
    if not limit or thought.calls or thought.stop.lower() not in _AT_A_LIMIT:
        return False
    written = thought.tokens_out or len(encode(thought.reasoning + thought.text))
    # Servers do not count markers alike. Well short of the limit, a lower one stopped it.
    return limit - written <= max(64, limit // 10)


def _too_few_tokens(thought: Thought, conversation: Conversation) -> str:
    counted = thought.tokens_in or 0
    if counted < _SMALLEST_CONTEXT:
        return ""
    turns = framed(conversation).turns
    text = "\n".join([conversation.system, *(turn.text for turn in turns)])
    if counted + thought.tokens_cached >= _fewest_tokens(text) or _counts_only_the_news(counted, turns):
        return ""
    return (
        f"The server counted {counted:,} tokens in a prompt of {len(text):,} characters, "
        "which is too few for all of it. Give the model a larger context"
    )


def _fewest_tokens(text: str) -> int:
    return _PIECE.subn("", text)[1] * 3 // 4


def _counts_only_the_news(counted: int, turns: list[Turn]) -> bool:
    """Some servers silently leave out what they have cached: all before the model's last turn."""
    is_a_context = any(abs(counted - (1 << power)) <= 8 for power in range(8, 21))
    if is_a_context or not any(isinstance(turn, Said) and turn.role == "assistant" for turn in turns):
        return False
    return _fewest_tokens(turns[-1].text) <= counted <= sum(len(encode(t.text)) for t in turns[-2:]) // 2
