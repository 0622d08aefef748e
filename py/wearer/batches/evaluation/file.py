"""The file that an author hands to others, in the format of core/evaluations.py."""

import json
from collections.abc import Sequence
from pathlib import Path

from wearer.batches.evaluation.trials import Judged, Trial
from wearer.core.cards.card import Card
from wearer.core.evaluations import FORMAT, MAX_EVALUATION, Case, inputs_in, parse_evaluation, recount
from wearer.core.runs.export import exportable
from wearer.core.runs.proof import read_proof
from wearer.errors import Code, Refused, quoted
from wearer.native.store.proof_files import replace_file, require_writable


def require_place(path: Path) -> None:
    """Before anything is paid for. Only an evaluation is ever replaced. Raises Refused or OSError."""
    if path.exists() and not _may_be_replaced(path):
        raise Refused(
            Code.FOREIGN_RESULTS,
            f"{quoted(path)} is not an evaluation, so it is left alone. Name another file.",
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    require_writable(path)


def _may_be_replaced(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size > MAX_EVALUATION:
        return False
    try:
        return not path.stat().st_size or bool(parse_evaluation(path.read_bytes()))
    except Refused:
        return False


def write_evaluation(path: Path, card: Card, trials: Sequence[Trial]) -> None:
    """Raises Refused for one that a curator's build would refuse."""
    models = [{"model": each.model, "cases": [_case(case, card) for case in each.cases]} for each in trials]
    evaluation = {"format": FORMAT, "id": card.id, "content_hash": card.content_hash, "models": models}
    text = json.dumps(evaluation, indent=1) + "\n"
    recount(parse_evaluation(text.encode()))
    replace_file(path.resolve(), text)


def _case(judged: Judged, card: Card) -> Case:
    case: Case = {
        "task": judged.case.about,
        "expected": judged.case.expected,
        "outcome": judged.outcome,
        "checked": judged.checked,
        "proof": None,
    }
    if judged.outcome == "not_run" or not judged.run:
        return case
    case["proof"] = proof = exportable(read_proof(judged.run.proof)[1])
    args = proof["start"]["args"]
    if card.inputs and (inputs := inputs_in(args)) is not None:
        del case["task"]
        return {"inputs": inputs, **case}
    return {**case, "task": args[0]}
