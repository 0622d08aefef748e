"""Reading what a model left in its text, and asking again while its call or its JSON is malformed."""

from collections.abc import Callable
from dataclasses import replace

from wearer.errors import quoted
from wearer.models.conversation import Conversation, Thought
from wearer.models.doubts import note_doubts, ran_out
from wearer.models.loose import total
from wearer.models.markers import separated
from wearer.models.messages import say
from wearer.models.schemas import is_json, json_in
from wearer.models.written_calls import find_calls

TRIES = 3
_ONE_CALL = "The model made several calls at once. This hermit takes one at a time, and got the first."
_NO_JSON = "The hermit asked for JSON, and the model answered with something else."


def well_formed(think: Callable[[Conversation], Thought], conversation: Conversation) -> Thought:
    """The first thought with no slip, or else the last. It counts the tokens of all."""
    tries = [_read(think(conversation), conversation)]
    while len(tries) < TRIES and (correction := _correction(tries[-1], conversation)):
        turns = list(conversation.turns)
        say(turns, "user", correction)
        tries.append(_read(think(replace(conversation, turns=turns)), conversation))
    thought = tries[-1]
    if _lacks_json(thought, conversation):
        thought.warnings.append(_NO_JSON)
    if len(tries) > 1:
        thought.tokens_in = total(*(each.tokens_in for each in tries))
        thought.tokens_out = total(*(each.tokens_out for each in tries))
        thought.warnings = list(dict.fromkeys(warning for each in tries for warning in each.warnings))
        thought.echo = None  # its signature covers the correction, which the hermit's history will lack
    return thought


def _read(thought: Thought, conversation: Conversation) -> Thought:
    schema = conversation.schema
    if schema is None or not is_json(thought.text):  # a marker within the JSON is part of the answer
        reasoning, thought.text = separated(thought.text)
        if reasoning:
            thought.reasoning = f"{thought.reasoning}\n{reasoning}".strip()
    note_doubts(thought, conversation)
    if not (thought.calls or thought.slip or thought.refusal):
        thought.calls, thought.slip = find_calls(thought.text, conversation.allowed_tools)
        if thought.calls:
            thought.echo = None  # the provider's form of this turn holds no call
        elif schema is not None:
            thought.text = json_in(thought.text, schema) or thought.text
    if thought.calls and (thought.calls[1:] or thought.slip) and not conversation.several_calls:
        thought.calls, thought.slip = thought.calls[:1], ""
        thought.warnings.append(_ONE_CALL)
    return thought


def _lacks_json(thought: Thought, conversation: Conversation) -> bool:
    is_answer = thought.text.strip() and not (thought.calls or thought.slip or thought.refusal)
    return bool(conversation.schema is not None and is_answer and not is_json(thought.text))


def _correction(thought: Thought, conversation: Conversation) -> str:
    """Without a word about it, a model that does not sample would make the same slip."""
    if thought.reply_cut:
        return ""  # it would be cut again
    if thought.slip:
        fault, rule = thought.slip, "A call must be complete and valid."
    elif _lacks_json(thought, conversation) and not ran_out(thought):
        fault, rule = (
            f"an answer that is not JSON: {thought.text}",
            "The answer must be JSON and nothing else.",
        )
    else:
        return ""
    return f"Your last reply was of no use: {quoted(fault, 500)}. Reply again. {rule}"
