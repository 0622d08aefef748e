"""A run's record: how it started, each exchange, and how it ended, chained by SHA-256."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from wearer.core.cards.card import Card
from wearer.core.ports import now_ms
from wearer.core.shapes.hermits import DataFile
from wearer.core.shapes.records import (
    PRIVATE_NOTES,
    Bundle,
    Citation,
    End,
    Notes,
    PrivateNotes,
    Proof,
    Reasoning,
    Start,
    Step,
)
from wearer.errors import Code, Failed

FORMAT = 3  # the newest
MAX_EVIDENCE = 100  # earlier runs in a bundle
MAX_PROOF = 1 << 30
_LONGEST_ESCAPE = len("\\u0000")
_WRAPPING = 200  # the proof's own keys and fingerprint
# What a file adds to a step's canonical JSON: its hash, and the line breaks and indents.
_STEP_LAYOUT, _NOTE_LAYOUT = 160, 6
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def link(previous: str, entry: Mapping[str, object]) -> str:
    """An entry's hash. It covers every field but the hash itself, and the hash before it."""
    return _link(previous, _canonical({key: value for key, value in entry.items() if key != "hash"}))


def _link(previous: str, canonical: str) -> str:
    return hashlib.sha256(f"{previous}\n{canonical}".encode()).hexdigest()


def first_link(format_number: int) -> str:
    return f"hermit-run/{format_number}"


def format_of(start: Mapping[str, Any]) -> int:
    """The oldest that can hold the run, so that older wearers verify all that they can."""
    return 3 if start["card"].get("asks") else 2 if "given" in start else 1


def with_evidence(proof: Proof, evidence: list[Proof]) -> Bundle:
    return cast(Bundle, {**proof, "evidence": evidence} if evidence else proof)


def public_notes(notes: Notes) -> Notes:
    return cast(Notes, {name: note for name, note in notes.items() if name not in PRIVATE_NOTES})


def _written_size(entry: object) -> int:
    """At least what an entry takes in a file from either host: escaped to ASCII, and indented."""
    return len(json.dumps([[entry]], indent=1))


class Journal:
    def __init__(self, start: Start, steps: list[Step], end: End | None = None) -> None:
        self.start = start
        self.steps = steps
        self.end = end
        self.private: dict[int, PrivateNotes] = {}  # by step
        self.evidence: list[tuple[Card, Journal]] = []  # the earlier runs, if it was read from a bundle

    @classmethod
    def starting(cls, start: Mapping[str, object]) -> "Journal":
        return cls(cast(Start, {**start, "hash": link(first_link(format_of(start)), start)}), [])

    @classmethod
    def fresh(
        cls,
        card: Card,
        args: Sequence[str],
        memory_mb: int,
        datasets: Sequence[DataFile],
        secret_hosts: Sequence[str],
        given: Sequence[Citation] = (),
        seed: str | None = None,
    ) -> "Journal":
        return cls.starting(
            {
                "card": card.essentials(),
                "args": list(args),
                "seed": seed or os.urandom(32).hex(),
                "started_ms": now_ms(),
                "memory_mb": memory_mb,
                "datasets": list(datasets),
                "secret_hosts": list(secret_hosts),
                "origin": None,
                **({"given": list(given)} if given else {}),
            }
        )

    @property
    def given(self) -> list[Citation]:
        return self.start.get("given", [])

    @property
    def head(self) -> str:
        """The hash of the last entry before the end."""
        return self.steps[-1]["hash"] if self.steps else self.start["hash"]

    @property
    def fingerprint(self) -> str:
        return self.end["hash"] if self.end else self.head

    def require_room(self, request: str) -> None:
        """For the longest reply to `request`, so that no call is paid for that could not be recorded."""
        self._require(_LONGEST_ESCAPE * (len(request) + self.start["card"]["buffer_bytes"]))

    def next_step(self, fields: Mapping[str, object]) -> Step:
        return self._next_step(fields)[0]

    def _next_step(self, fields: Mapping[str, object]) -> tuple[Step, int]:
        """With at least its written size, which is found without writing it again."""
        step = {"n": len(self.steps) + 1, **fields}
        step.pop("hash", None)
        canonical = _canonical(step)
        hashed = cast(Step, {**step, "hash": _link(self.head, canonical)})
        return hashed, len(canonical) + _STEP_LAYOUT + _NOTE_LAYOUT * len(hashed["notes"])

    def append(self, fields: Mapping[str, object]) -> Step:
        step, size = self._next_step(fields)
        self._size = self._require(size)
        self.steps.append(step)
        return step

    def reasoning(self) -> list[Reasoning]:
        """For each step. An earlier release kept it among the step's own notes."""
        return [self.private.get(step["n"], step["notes"]) for step in self.steps]

    def keep_private(self, notes: Notes) -> None:
        """Those of the next step's notes that stay out of the chain."""
        if private := {name: note for name, note in notes.items() if name in PRIVATE_NOTES}:
            n = len(self.steps) + 1
            self.private[n] = cast(PrivateNotes, {"n": n, **private})

    def close(self, fields: Mapping[str, object]) -> None:
        end = cast(End, {**fields, "hash": link(self.head, fields)})
        if self.end is None:
            self._require(_written_size(end))
        self.end = end

    def proof(self) -> Proof:
        """A copy that is whole even while another thread goes on with the run."""
        end = self.end
        now = Journal(self.start, list(self.steps), end)
        return {
            "format": format_of(now.start),
            "fingerprint": now.fingerprint,
            "start": now.start,
            "steps": now.steps,
            "end": now.end,
        }

    def bundle(self) -> Bundle:
        return with_evidence(self.proof(), [earlier.proof() for _, earlier in self.evidence])

    @cached_property
    def _size(self) -> int:
        return _WRAPPING + sum(map(_written_size, (self.start, *self.steps)))

    def _require(self, more: int) -> int:
        if self._size + more > MAX_PROOF:
            raise Failed(
                Code.PROOF_TOO_LARGE,
                "This run's proof would pass 1 GB, which is the most that a wearer reads. "
                "Its steps so far are kept. Give the hermit a smaller task.",
            )
        return self._size + more
