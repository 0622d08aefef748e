"""Reading what a model left in its text, and asking again while its call is malformed."""

from collections.abc import Callable
from dataclasses import replace

from wearer.errors import quoted
from wearer.models.conversation import Call, Conversation, Thought
from wearer.models.doubts import note_doubts
from wearer.models.loose import total
from wearer.models.markers import separated
from wearer.models.messages import say
from wearer.models.written_calls import find_call

TRIES = 3


def well_formed(think: Callable[[Conversation], Thought], conversation: Conversation) -> Thought:
    """The first thought with no slip, or else the last. It counts the tokens of all."""
    tries = [_read(think(conversation), conversation)]
    # A call that was cut would be cut again.
    while tries[-1].slip and not tries[-1].reply_cut and len(tries) < TRIES:
        tries.append(_read(think(_corrected(conversation, tries[-1].slip)), conversation))
    thought = tries[-1]
    if len(tries) > 1:
        thought.tokens_in = total(*(each.tokens_in for each in tries))
        thought.tokens_out = total(*(each.tokens_out for each in tries))
        thought.echo = None  # its signature covers the correction, which the hermit's history will lack
    return thought


def _read(thought: Thought, conversation: Conversation) -> Thought:
    reasoning, thought.text = separated(thought.text)
    if reasoning:
        thought.reasoning = f"{thought.reasoning}\n{reasoning}".strip()
    note_doubts(thought, conversation)
    if not (thought.call or thought.slip or thought.refusal):
        found = find_call(thought.text, conversation.allowed_tools)
        if isinstance(found, Call):
            thought.call, thought.echo = found, None  # the provider's form of this turn holds no call
        else:
            thought.slip = found
    return thought


def _corrected(conversation: Conversation, slip: str) -> Conversation:
    """Without a word about it, a model that does not sample would make the same slip."""
    note = (
        f"Your last reply was of no use: {quoted(slip, 500)}. Reply again. A call must be complete and valid."
    )
    turns = list(conversation.turns)
    say(turns, "user", note)
    return replace(conversation, turns=turns)
