"""Reading a proof: its shape and its hash chain. docs/formats.md describes the format."""

import re
from collections.abc import Callable
from typing import Any

from wearer.core.cards.card import Card, read_card
from wearer.core.nesting import TooDeep, value_is_too_deep
from wearer.core.policy.budget import RANGES
from wearer.core.runs import citations
from wearer.core.runs.journal import FORMAT, MAX_EVIDENCE, MAX_PROOF, Journal, first_link, format_of, link
from wearer.core.runs.shared import is_link, unwrapped
from wearer.core.shells.signatures import CAPABILITIES
from wearer.core.text import encode, parse_json
from wearer.errors import Code, Refused, quoted
from wearer.inputs.datasets import EDITION

Check = Callable[[Any], object]


class Broken(Refused):
    def __init__(self, where: str, why: str, step: int | None = None) -> None:
        super().__init__(
            Code.BROKEN_PROOF, f"{where} of this proof {why}. Ask its sender for the file as exported."
        )
        self.step = step


def _text(value: object) -> bool:
    return isinstance(value, str)


def _digest(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[0-9a-f]{64}", value))


def _whole(least: int = 0, most: float = 2**43) -> Check:
    return lambda value: type(value) is int and least <= value <= most


def _list_of(check: Check) -> Check:
    return lambda value: isinstance(value, list) and all(map(check, value))


def _optional(check: Check) -> Check:
    return lambda value: value is None or check(value)


def _having(**shape: Check) -> Check:
    return lambda value: _misfit(value, shape) is None


def _data_file(value: object) -> bool:
    shape: dict[str, Check] = {"name": _text, "sha256": _digest}
    if isinstance(value, dict) and "reading" in value:  # the loader checks its fields
        shape["reading"] = lambda reading: isinstance(reading, dict)
    if isinstance(value, dict) and "edition" in value:
        shape["edition"] = _whole(2, EDITION)
    return _misfit(value, shape) is None


def _notes(value: object) -> bool:
    return isinstance(value, dict) and all(
        isinstance(note, str | bool) or _whole(most=2**53)(note) for note in value.values()
    )


_CITED: dict[str, Check] = {
    "fingerprint": _digest,
    "card": _text,
    "edited": lambda value: type(value) is bool,
}
_FOLLOWED = _having(**_CITED, kind=lambda kind: kind == "follow")
_NOTE = _having(
    **_CITED,
    kind=lambda kind: kind == "note",
    step=_optional(_whole(1)),
    text=lambda text: _text(text) and text.strip(),
    until=_optional(lambda day: _text(day) and re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", day)),
)


def is_citation(value: object) -> bool:
    return bool(_FOLLOWED(value) or _NOTE(value))


def _given(value: Any) -> object:
    return _list_of(is_citation)(value) and 1 <= len(value) <= citations.MAX_CITATIONS


_START: dict[str, Check] = {
    "card": lambda value: isinstance(value, dict),
    "args": _list_of(_text),
    "seed": _digest,
    "started_ms": _whole(),
    "memory_mb": _whole(1, RANGES["memory_mb"][1]),
    "datasets": _list_of(_data_file),
    "secret_hosts": _list_of(_text),
    "origin": _optional(_having(fingerprint=_digest, step=_whole(1), at=_whole())),
    "hash": _digest,
}
_STEP: dict[str, Check] = {
    "n": _whole(1),
    "import": lambda value: value in CAPABILITIES,
    "request": _text,
    "reply": _text,
    "by": _text,
    "allowed": _text,
    "at": _whole(),
    "ms": _whole(),
    "notes": _notes,
    "hash": _digest,
}
_END: dict[str, Check] = {"exit_code": _optional(_whole()), "stdout": _text, "stderr": _text, "hash": _digest}
_PROOF: dict[str, Check] = {
    "format": _whole(1),
    "fingerprint": _digest,
    "start": bool,
    "steps": lambda value: isinstance(value, list),
    "end": lambda value: True,
}


def _misfit(entry: object, shape: dict[str, Check]) -> str | None:
    if not isinstance(entry, dict):
        return "is not an object"
    if extra := entry.keys() - shape.keys():
        return f"has the unknown field {quoted(min(extra))}"
    wrong = next((key for key, check in shape.items() if key not in entry or not check(entry[key])), None)
    return wrong and f"has no valid `{wrong}`"


def too_large() -> Refused:
    return Refused(
        Code.BAD_PROOF, "This file is over 1 GB, which is the limit for a proof. Check that it is one."
    )


def _too_deep() -> Refused:
    return Refused(Code.BAD_PROOF, f"This is not a proof: {TooDeep()}. Use a .run.json file from a wearer.")


def require_size(size: int) -> None:
    if size > MAX_PROOF:
        raise too_large()


def may_be_proof(start: bytes) -> bool:
    return is_link(start) or start.removeprefix(b"\xef\xbb\xbf").lstrip()[:1] in b"{<"


def parse_proof(data: bytes) -> object:
    """Takes a .run.json file, a shared page or a shared link."""
    data = unwrapped(data)
    try:
        return parse_json(data.decode("utf-8-sig"), unique_keys=True)
    except TooDeep:
        raise _too_deep() from None
    except ValueError as error:
        cut = data.lstrip()[:4].removeprefix(b"\xef\xbb\xbf").startswith(b"{")
        why = "is cut off or damaged" if cut else "is not a proof, which is JSON in UTF-8"
        raise Refused(Code.BAD_PROOF, f"This file {why} ({error}). Export or download it again.") from None


def read_proof(proof: object) -> tuple[Card, Journal]:
    """In a bundle, each earlier run is read too, and held against what is cited from it."""
    if value_is_too_deep(proof):
        raise _too_deep()
    if not (isinstance(proof, dict) and proof.get("format") in (2, 3) and "evidence" in proof):
        return _read_run(proof)
    card, journal = _read_run({key: value for key, value in proof.items() if key != "evidence"})
    if not isinstance(proof["evidence"], list) or len(proof["evidence"]) > MAX_EVIDENCE:
        raise Broken("The evidence", f"is not a list of up to {MAX_EVIDENCE} runs")
    for n, earlier in enumerate(proof["evidence"], 1):
        try:
            journal.evidence.append(_read_run(earlier))
        except Refused as error:
            raise Refused(error.code, f"Run {n} of the evidence cannot be read. {error.message}") from None
    _require_cited(journal)
    return card, journal


def _require_cited(journal: Journal) -> None:
    # No run can cite a later one, so all that are cited hang from the proof itself.
    runs = {earlier.fingerprint: earlier for _, earlier in journal.evidence}
    cited = set()
    for run in (journal, *runs.values()):
        for citation in run.given:
            name = citation["fingerprint"]
            cited.add(name)
            if name in runs and not citations.is_true(citation, run, runs[name]):
                raise Broken("The evidence", f"does not bear out what is cited from the run {name[:12]}")
    if runs.keys() - cited or len(runs) < len(journal.evidence):
        raise Broken("The evidence", "holds a run twice, or one that is not cited, so it was changed")


def _read_run(proof: object) -> tuple[Card, Journal]:
    if not isinstance(proof, dict) or "format" not in proof:
        raise Refused(
            Code.BAD_PROOF, "This is not a proof: it has no `format`. Use a .run.json file from a wearer."
        )
    if type(proof["format"]) is int and proof["format"] > FORMAT:
        raise Refused(
            Code.NEWER_FORMAT,
            f"This proof has format {proof['format']}, and this wearer reads up to {FORMAT}. "
            "Use a newer wearer.",
        )
    if misfit := _misfit(proof, _PROOF):
        raise Broken("The top level", misfit)
    asks = proof["format"] == 3
    cites = proof["format"] == 2 or (asks and isinstance(proof["start"], dict) and "given" in proof["start"])
    start = {**_START, "given": _given} if cites else _START
    each_step = {**_STEP, "import": lambda value: value in (*CAPABILITIES, "ask")} if asks else _STEP
    head = _linked(first_link(proof["format"]), proof["start"], start, "The start")
    card = read_card(proof["start"]["card"])
    if card.essentials() != proof["start"]["card"] or format_of(proof["start"]) != proof["format"]:
        raise Broken("The card", "is not as a wearer writes it")
    for n, step in enumerate(proof["steps"], 1):
        head = _linked(head, step, each_step, f"Step {n}", n)
        if step["n"] != n or len(encode(step["reply"])) > card.buffer_bytes:
            raise Broken(f"Step {n}", "is misnumbered, or has a reply too long for the hermit", n)
    if proof["end"] is not None:
        head = _linked(head, proof["end"], _END, "The end")
    if head != proof["fingerprint"]:
        raise Broken(
            "The fingerprint", "is not the hash of its last entry, so something was changed or removed"
        )
    journal = Journal(proof["start"], list(proof["steps"]), proof["end"])
    if not citations.is_in_task(journal):
        raise Broken("The task", "does not hold what the run claims to have been given")
    return card, journal


def _linked(previous: str, entry: Any, shape: dict[str, Check], where: str, step: int | None = None) -> str:
    if misfit := _misfit(entry, shape):
        raise Broken(where, misfit, step)
    digest = link(previous, entry)
    if digest != entry["hash"]:
        raise Broken(where, "does not match its hash, so it was changed or moved", step)
    return digest
