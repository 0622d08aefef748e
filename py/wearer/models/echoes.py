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
from wearer.models.conversation import Call, Called, Conversation, Said, Turn
from wearer.models.loose import a_text, json_or_none


class Echoes:
    def __init__(self, conversation: Conversation, earlier: Iterable[Reasoning], answerer: str) -> None:
        kept = {notes.get("echo_for"): notes.get("echo") for notes in earlier}
        self._before = hashlib.sha256(_canonical([answerer, conversation.system, conversation.tools]))
        turns: list[Turn] = []
        for turn in conversation.turns:
            if reply := _reply_in(turn):
                turn = turn._replace(echo=json_or_none(a_text(kept.get(self._key(reply)))))
            turns.append(turn)
            # Stored runs have keys in which a text counts as its role and words alone.
            self._before.update(_canonical((turn.role, turn.text) if isinstance(turn, Said) else turn))
        self.conversation = replace(conversation, turns=turns)

    def notes(self, call: Call | str, echo: Any) -> Notes:
        """For the journal step in which the model answered the conversation with `call`, or a text."""
        return {"echo_for": self._key(call), "echo": json.dumps(echo)}

    def _key(self, reply: Call | str) -> str:
        digest = self._before.copy()
        digest.update(_canonical(reply))
        return digest.hexdigest()


def _reply_in(turn: Turn) -> Call | str | None:
    """The turn as a hermit got it from us. We never give a remark with a call."""
    if isinstance(turn, Called):
        return None if turn.text else turn.call
    return turn.text if turn.role == "assistant" else None


def _canonical(value: object) -> bytes:
    # Go decodes every number as a float, and writes 2.0 back as 2.
    return json.dumps(json.loads(json.dumps(value), parse_int=float), sort_keys=True).encode()
