"""What a line of the results says of its task."""

import json

from wearer.batches.identity import identity_of_run
from wearer.batches.tasks import Task
from wearer.core.ports import Json
from wearer.core.runs.answerers import model_of
from wearer.core.shapes.records import NOT_GRANTED, Proof
from wearer.errors import Refused, quoted
from wearer.native.store.history import Store, StoredRun

FIELDS = ("status", "exit_code", "stdout", "stderr", "error", "warnings", "model", "run", "batch")
_HANDED_BACK: Json = {"data": None, "files": {}, "question": None}
_UNCHECKED = "Its run is not in this history, so its model, warnings, grants and readings are not known."


def free_name(name: str, columns: Json) -> str:
    """A column that is named like one of our fields gives way, as `status` becomes `input_status`."""
    if name in FIELDS:
        while name in columns or name in FIELDS:
            name = f"input_{name}"
    return name


def columns_of(task: Task) -> Json:
    return {free_name(name, task.columns): value for name, value in task.columns.items()}


def with_columns(task: Task, line: Json) -> Json:
    """Tables often have a `data` or a `question`. It keeps its name, and the hermit's field gives way."""
    columns, mark = columns_of(task), line["batch"]
    line = dict(line)
    handed = dict(zip(_HANDED_BACK, (line.pop(name, None) for name in mark.get("handed", ())), strict=False))
    line, names = columns | line | columns, []
    for field, value in (_HANDED_BACK | handed).items():
        name = field
        while name in line:
            name = f"hermit_{name}"
        line[name] = value
        names.append(name)
    return line | {"batch": mark | {"handed": names}}


def new_line(task: Task, result: Json, mark: Json) -> Json:
    return with_columns(task, result | {"batch": mark | {"handed": list(_HANDED_BACK)}})


def written(line: Json) -> bytes:
    return json.dumps(line, default=str).encode() + b"\n"


def denials(proof: Proof) -> list[str]:
    """What the hermit had to do without. Nobody watches a batch's steps, as they would a single run's."""
    said = []
    for step in proof["steps"]:
        if step["allowed"] == NOT_GRANTED:
            said.append(f"The hermit was refused {quoted(step['request'])}, as it is not granted.")
        if step["notes"].get("payment") in ("not paid", "unknown"):
            said.append(step["notes"]["receipt"])
    return list(dict.fromkeys(said))


def stored_run(store: Store, run_id: str | None) -> StoredRun | None:
    try:
        return store.read(run_id) if run_id else None
    except Refused:  # if the store is unusable, saving says so
        return None


def upgraded(line: Json, present_terms: str) -> Json:
    """A line of the first release has no terms, model or warnings. Its run has them."""
    mark = line["batch"]
    if "terms" in mark:
        return line
    for name in line.keys() & {"model", "warnings"}:  # the user's own
        line[free_name(name, line)] = line[name]
    with Store() as store:
        run = stored_run(store, line["run"])
    known: Json
    if run:
        known = {
            "warnings": run.warnings + denials(run.proof),
            "model": model_of(run.proof),
        }
    else:
        known = {"warnings": [_UNCHECKED] if mark["finished"] else [], "model": None}
    return line | known | {"batch": mark | {"terms": identity_of_run(run) if run else present_terms}}
