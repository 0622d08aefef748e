"""The file of one evaluation or review: what it says, and the runs that it cites."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from wearer.core.cards.card import Card
from wearer.core.evaluations import read_evaluation, recount
from wearer.core.ports import Json, Transport
from wearer.core.reviews import read_review
from wearer.core.runs.answerers import model_of
from wearer.core.runs.verification import caveat
from wearer.core.shapes.records import Proof
from wearer.core.shapes.track_records import CitedRun, EntryToReplay
from wearer.core.text import as_text
from wearer.core.track_record.listing import fetched, read_file, rows_of
from wearer.core.track_record.wording import shown
from wearer.errors import Code, Refused, quoted

KINDS = ("evaluations", "reviews")  # the folders that they lie in


class Reading(NamedTuple):
    hermit: str
    listed: Json  # all of its row in a listing but the `file`
    runs: list[CitedRun]


def read_entry(kind: str, content: bytes) -> Reading:
    """Checks all that can be checked without running a shell."""
    return (_review if kind == "reviews" else _evaluation)(read_file(content))


def _review(value: Json) -> Reading:
    review = read_review(value)
    listed = {key: getattr(review, key) for key in ("shell", "run", "score", "text", "signed_ms", "signer")}
    if not (run := review.journal):
        return Reading(review.hermit, {**listed, "proof": None}, [])
    about = {"model": model_of(run.proof()) or "", "finished": bool(run.end), "caveat": caveat(run.steps)}
    return Reading(review.hermit, {**listed, "proof": about}, [_cited("The reviewed run", run.proof())])


def _evaluation(value: Json) -> Reading:
    evaluation = read_evaluation(value)
    listed = {"shell": evaluation["content_hash"], "scores": recount(evaluation)}
    runs = [
        _cited(
            f"Case {n} with {quoted(model['model'], 60)} ({case['outcome']}: "
            f"{quoted(as_text(case.get('task', case.get('inputs'))))}, expecting {quoted(case['expected'])})",
            case["proof"],
        )
        for model in evaluation["models"]
        for n, case in enumerate(model["cases"], 1)
        if case["proof"]
    ]
    return Reading(evaluation["id"], listed, runs)


def _cited(title: str, proof: Proof) -> CitedRun:
    """Without any earlier runs, whose shells would be fetched from wherever a stranger says."""
    return {"title": title, "proof": json.dumps({k: v for k, v in proof.items() if k != "evidence"})}


def require_of(card: Card, reading: Reading, shells: Iterable[str]) -> None:
    if reading.hermit != card.id or reading.listed["shell"] not in shells:
        raise Refused(
            Code.OTHER_SHELL,
            f"It is of {quoted(reading.hermit)} with the shell {quoted(reading.listed['shell'])}, and this "
            f"is {quoted(card.id)} with {card.content_hash}. If that was an earlier version, the site needs "
            "its shell, under earlier/. If not, it belongs elsewhere.",
        )


def to_replay(card: Card, listed: Json, transport: Transport) -> EntryToReplay:
    """Raises Refused unless the entry's own file says just what `listed` does, of a shell of this hermit."""
    (row,) = rows_of({"entries": [listed]})
    reading = read_entry(row["file"].partition("/")[0], fetched(card, row["file"], transport))
    if {**reading.listed, "file": row["file"]} != row:
        raise Refused(
            Code.BAD_LISTING,
            "What the site shows is not what its file says. Reload, or tell the site's curator.",
        )
    url = card.address_of(row["shell"])
    require_of(card, reading, [row["shell"]] if url else [])
    where = {"id": card.id, "content_hash": row["shell"], "url": replace(card, url=url).shell_url}
    return {"runs": reading.runs, "card": where, "shown": shown(row, card, len(reading.runs))}
