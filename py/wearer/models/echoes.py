"""What a provider needs sent back with a turn: a call's id, a thought signature, thinking blocks, a phase.

A hermit's reply has no room for these, so the journal keeps them under a hash of who answered and of
everything said before. A rewritten history, or another model, has other hashes and gets none of them.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from wearer.core.shapes.records import Notes, Reasoning
from wearer.models.conversation import Call, Called, Conversation, Said, Turn, grouped
from wearer.models.loose import a_text, json_or_none


class Echoes:
    def __init__(self, conversation: Conversation, earlier: Iterable[Reasoning], answerer: str) -> None:
        kept = {notes.get("echo_for"): notes.get("echo") for notes in earlier}
        self._before = hashlib.sha256(_canonical([answerer, conversation.system, conversation.tools]))
        turns: list[Turn] = []
        for _, group in grouped(conversation.turns):
            first, *rest = [group] if isinstance(group, Said) else group
            if reply := _reply_in(group):
                first = first._replace(echo=json_or_none(a_text(kept.get(self._key(reply)))))
            for turn in first, *rest:
                turns.append(turn)
                self._before.update(_canonical(_counted(turn)))
        self.conversation = replace(conversation, turns=turns)

    def notes(self, reply: list[Call] | str, echo: Any) -> Notes:
        """For the journal step in which the model answered the conversation with calls, or a text."""
        return {"echo_for": self._key(reply), "echo": json.dumps(echo)}

    def _key(self, reply: list[Call] | str) -> str:
        digest = self._before.copy()
        digest.update(_canonical(reply[0] if isinstance(reply, list) and len(reply) == 1 else reply))
        return digest.hexdigest()


def _reply_in(group: Said | list[Called]) -> list[Call] | str | None:
    """The turn as a hermit got it from us. We never give a remark with a call."""
    if isinstance(group, Said):
        return group.text if group.role == "assistant" else None
    return None if group[0].text else [turn.call for turn in group]


def _counted(turn: Turn) -> object:
    """What a key covers of a turn. Stored runs have keys made so."""
    if isinstance(turn, Said):
        return turn.role, turn.text
    return turn if turn.joins else (turn.call, turn.result, turn.text, turn.echo)


def _canonical(value: object) -> bytes:
    # Go decodes every number as a float, and writes 2.0 back as 2.
    return json.dumps(json.loads(json.dumps(value), parse_int=float), sort_keys=True).encode()
