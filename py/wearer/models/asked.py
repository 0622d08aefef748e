"""A brain outside Python: a function, a person, a model in the tab or a command."""

from wearer.core.shapes.needs import Ask
from wearer.errors import Code, quoted
from wearer.models.conversation import Conversation, Thought
from wearer.models.doubts import ran_out
from wearer.models.frames import as_messages, as_prompt
from wearer.models.loose import a_text, total
from wearer.models.rejection import ModelFailed
from wearer.models.settings import NO_TEMPERATURE
from wearer.models.slips import well_formed

_MAX_WARNING = 500


def ask_for(request: str, conversation: Conversation, ask: Ask) -> Thought:
    thought = well_formed(lambda each: _ask_once(request, each, ask), conversation)
    if conversation.temperature is not None:
        thought.warnings.append(NO_TEMPERATURE)
    return thought


def _ask_once(request: str, conversation: Conversation, ask: Ask) -> Thought:
    messages = as_messages(conversation)
    answer = ask({"kind": "reply", "request": request, "prompt": as_prompt(messages), "messages": messages})
    if "failure" in answer:
        raise ModelFailed(
            Code.MODEL_ERROR, f"The model gave no answer: {quoted(answer['failure'], 500)}. Mend that"
        )
    thought = Thought(
        a_text(answer.get("text")),
        stop=a_text(answer.get("finish_reason")),
        tokens_in=total(answer.get("tokens_in")),
        tokens_out=total(answer.get("tokens_out")),
    )
    warning = a_text(answer.get("warning"))[:_MAX_WARNING]
    # Beside a cut, the brain's warning is its cause.
    if answer.get("prompt_cut"):
        thought.prompt_cut = warning.rstrip(".") or "It says so itself. Give it a larger context"
    elif ran_out(thought):
        thought.reply_cut = warning.rstrip(".")
    elif warning:
        thought.warnings.append(warning)
    return thought
