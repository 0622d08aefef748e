"""env.infer: the wearer's model answers. Its failures pause the run and never reach the hermit."""

import re
from collections.abc import Iterable
from typing import Protocol, cast

from wearer.core.cards.card import Card
from wearer.core.imports import Answer
from wearer.core.ports import Ports
from wearer.core.shapes.records import Notes, Reasoning
from wearer.core.text import as_text
from wearer.errors import Code, Paused, quoted
from wearer.models.asked import ask_for
from wearer.models.choice import BrainChoice
from wearer.models.conversation import Conversation, Thought
from wearer.models.echoes import Echoes
from wearer.models.frames import unwrapped
from wearer.models.protocol import read_request, speaks_json, write_reply
from wearer.models.rejection import ModelFailed
from wearer.models.remote import RemoteBrain
from wearer.models.schemas import with_schema_in_words
from wearer.models.slips import TRIES

MAX_REASONING = 100_000
_QUOTED_END = 80
_UNFINISHED = "The model did not finish its reply, so the answer may be incomplete."
# How our kits end a tool's result that they had to shorten.
_CUT_BY_A_KIT = re.compile(r'(?:characters, to fit\.\]|\.\.\. \(cut short\))"')
_RESULT_CUT = "The hermit cut a tool's result to fit its request, so the model saw only the start."
_UNREAD = "The model may not have seen all of its prompt, so the answer may be wrong."


class History(Protocol):
    def reasoning(self) -> Iterable[Reasoning]: ...


class Infer:
    def __init__(self, choice: BrainChoice, card: Card, journal: History, ports: Ports) -> None:
        self._name = choice.name
        self._remote = RemoteBrain(choice.endpoint, ports) if choice.endpoint else None
        self._declared = speaks_json(card.interface)
        self._buffer_bytes = card.buffer_bytes
        self._journal = journal
        self._ask = ports.ask

    def answer(self, request: str) -> Answer:
        conversation = read_request(request, self._declared)
        if conversation is None:
            thought = self._think(request, Conversation.of(request))
            return Answer(thought.text, self._name, notes=_notes(thought), doubt=self._doubt(thought))
        conversation = with_schema_in_words(conversation)
        echoes = Echoes(
            conversation, self._journal.reasoning(), self._remote.identity if self._remote else ""
        )
        thought = self._think(request, echoes.conversation)
        if _CUT_BY_A_KIT.search(request):
            thought.warnings.append(_RESULT_CUT)
        is_framed = not self._remote or (conversation.tools and not self._remote.takes_tools)
        if is_framed and conversation.schema is None:
            thought.text = unwrapped(thought.text)
        reply, size = write_reply(thought, self._buffer_bytes)
        notes = _notes(thought)
        if size > self._buffer_bytes:
            notes["cut_from"] = size
        elif thought.echo:
            notes |= echoes.notes(thought.calls or thought.text, thought.echo)
        return Answer(reply, self._name, notes=notes, doubt=self._doubt(thought))

    def _think(self, request: str, conversation: Conversation) -> Thought:
        try:
            thought = (
                self._remote.think(conversation)
                if self._remote
                else ask_for(request, conversation, self._ask)
            )
        except ModelFailed as failure:
            raise Paused(failure.code, f"{failure.message}, then resume.") from None
        next_step = "Resume to ask again, or choose another model."
        if thought.refusal:
            raise Paused(
                Code.MODEL_REFUSED,
                f"{self._name} gave no answer: {quoted(thought.refusal, 500)}. {next_step}",
            )
        if thought.slip and thought.reply_cut:
            raise Paused(
                Code.REPLY_CUT,
                f"{self._name} did not finish its function call, so there is nothing to accept. "
                f"{thought.reply_cut}, then resume to ask again.",
            )
        # A cut prompt or reply is often the cause of what follows.
        told = [thought.prompt_cut, thought.reply_cut, *thought.warnings]
        causes = "".join(f"{each.rstrip('.')}. " for each in told if each)
        if thought.slip:
            raise Paused(
                Code.MODEL_ERROR,
                f"{self._name} was asked {TRIES} times, and each time its function call was malformed. "
                f"The last: {quoted(thought.slip, 500)}. {causes}{next_step}",
            )
        if not (thought.calls or thought.text.strip()):
            why = f" (it stopped with {quoted(thought.stop)})" if thought.stop and not causes else ""
            raise Paused(Code.EMPTY_REPLY, f"{self._name} gave an empty reply{why}. {causes}{next_step}")
        return thought

    def _doubt(self, thought: Thought) -> Paused | None:
        if not (thought.prompt_cut or thought.reply_cut):
            return None
        text = as_text(thought.calls[-1]._asdict()) if thought.calls else thought.text.rstrip()
        end = quoted(f"…{text[-_QUOTED_END:]}" if len(text) > _QUOTED_END else text)
        next_step = "then resume to ask again. Or accept the reply as it is."
        if thought.prompt_cut:
            return Paused(
                Code.PROMPT_CUT,
                f"{self._name} may not have seen all of the prompt. {thought.prompt_cut}, {next_step}",
            )
        return Paused(
            Code.REPLY_CUT,
            f"{self._name} did not finish its reply, which ends {end}. {thought.reply_cut}, {next_step}",
        )


def _notes(thought: Thought) -> Notes:
    cuts = [thought.prompt_cut and _UNREAD, thought.reply_cut and _UNFINISHED]
    notes = {
        "tokens_in": thought.tokens_in,
        "tokens_out": thought.tokens_out,
        "reasoning": thought.reasoning[:MAX_REASONING] or None,
        "warning": " ".join(filter(None, [*cuts, *thought.warnings])) or None,
    }
    return cast(Notes, {name: note for name, note in notes.items() if note is not None})
