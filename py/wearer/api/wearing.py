"""Running a hermit, and checking a run."""

import os
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, cast

from wearer.api.answers import Answers, Approve, Brain, require_function
from wearer.api.results import Result, Verdict
from wearer.errors import Code, Refused, WearerError, WrongCall, quoted
from wearer.native import host
from wearer.native.choices import LocalChoices
from wearer.native.documents import DocumentFile, read_task
from wearer.native.keeping import Keeping, limit_again, restored
from wearer.native.naming import CardName, File, Untrusted, named
from wearer.native.notebook import bundled, named_notes
from wearer.native.proof_files import proof_in
from wearer.native.roster import as_mounted, mount_of_run, under_mount
from wearer.native.store import Store, StoredRun
from wearer.ports import Json
from wearer.runs.proof import parse_proof
from wearer.runs.resuming import nothing_held
from wearer.runs.shared import is_link
from wearer.runs.verification import failed_verdict
from wearer.runs.wearing import read_args
from wearer.shapes.hermits import Preview
from wearer.shapes.notes import Note
from wearer.shapes.options import BudgetJson, Choices, EndpointJson, Mode, Readings, Rewind, SecretJson
from wearer.shapes.payments import PayJson
from wearer.shapes.records import Step
from wearer.text import encode

# A proof, its JSON text, its file, a shared link, or a stored run's id.
RunName = Mapping[str, Any] | File | Untrusted
NoteName = str | Note  # its id, or the note


class Grants(TypedDict, total=False):
    http_get: Sequence[str]
    query: Sequence[File] | File


def wear(
    card: CardName | None = None,
    task: str | None = None,
    *,
    task_file: DocumentFile | Sequence[DocumentFile] | None = None,
    args: Sequence[str] | None = None,
    notes: Sequence[NoteName] | NoteName | None = None,
    follow: RunName | None = None,
    brain: EndpointJson | Brain | None = None,
    grants: Grants | None = None,
    reading: Readings | None = None,
    secrets: list[SecretJson] | None = None,
    approvals: dict[str, Mode] | None = None,
    approve: Approve | None = None,
    budget: BudgetJson | None = None,
    pay: PayJson | None = None,
    index: File | None = None,
    shell: File | bytes | None = None,
    hash: str | None = None,
    resume: RunName | None = None,
    rewind: Rewind | None = None,
    accept: bool | Step = False,
    keep: bool = True,
    on_event: host.Listener | None = None,
    signal: threading.Event | None = None,
) -> Result:
    """Verifies a hermit and runs it. Returns for every outcome, and raises TypeError on a wrong call.

    `brain`, `approve` and `on_event` are called on this thread. Setting `signal` stops the run.
    """
    require_function(on_event, "on_event")
    answers = Answers(brain if callable(brain) else None, approve)
    caller = host.Caller(on_event or host.unheard, answers, _checked(signal))
    choices: LocalChoices = {
        **named(card, index, shell, hash),
        "task": task,
        "args": _listed(args),
        "brain": {"kind": "asked", "name": getattr(brain, "label", "")} if callable(brain) else brain,
        "grants": read_grants(grants),
        "reading": _listed(reading),
        "secrets": secrets,
        "approvals": approvals,
        "budget": budget,
        "pay": pay,
        "rewind": rewind,
    }
    with Store() as store:
        try:
            if task_file is not None:
                choices |= _with_documents(task_file, task, args, caller.listener)
            if notes:
                choices["notes"] = named_notes(store, notes)
            if follow is not None:
                followed, _ = _located(follow, store)
                choices["follow"] = proof_in(followed) if isinstance(followed, Path) else followed
            choices["resume"], stored = (None, None) if resume is None else _located(resume, store)
            choices["accept"] = _held(stored) if accept is True else accept or None
            if stored and rewind is None:
                choices["pay"] = limit_again(pay, stored)
            choices, mount = as_mounted(restored(choices, stored.terms) if stored else choices, store)
            if mount := mount or (stored and mount_of_run(stored.proof, store)):
                choices = under_mount(choices, mount)
        except Refused as error:
            return Result.of(host.not_begun(error))
        # A rewind makes a new run.
        keeping = Keeping(store, caller.listener, stored.id if stored and rewind is None else None)
        ended = host.perform(choices, caller, store, keeping if keep else None)
        return Result.of(ended, keeping.id if keep else None)


def verify(
    proof: RunName | None,
    *,
    shell: File | bytes | None = None,
    index: File | None = None,
    hash: str | None = None,
    budget: BudgetJson | None = None,
    signal: threading.Event | None = None,
) -> Verdict:
    """Runs a proof's shell against its recorded replies, with no model. A bad proof raises nothing."""
    choices: LocalChoices = {**named(None, index, shell, hash), "budget": budget}
    with Store() as store:
        try:
            given, stored = _located(proof, store)
            given = dict(bundled(given, store)) if stored else given
        except WearerError as error:
            return Verdict(**failed_verdict(error))
        choices = restored(choices, stored.terms) if stored else choices
        return Verdict(**host.verify(given, choices, store, _checked(signal)))


def attach(files: Sequence[File] | File, *, reading: Readings | None = None) -> Preview:
    """Reads files as `grants["query"]` would, and gives their tables and warnings. Raises WearerError."""
    return host.preview({"grants": read_grants({"query": files}), "reading": _listed(reading)})


def _with_documents(
    files: DocumentFile | Sequence[DocumentFile], task: object, args: object, listener: host.Listener
) -> LocalChoices:
    """Their text, and then the other arguments."""
    others = read_args(cast(Choices, {"task": task, "args": _listed(args)}))
    text, warnings = read_task(files, lambda message: listener({"type": "notice", "message": message}))
    return {"task": None, "args": [text, *others], "warnings": warnings}


def _held(stored: StoredRun | None) -> Step:
    if stored is None:
        raise WrongCall(
            "`accept=True` needs a stored run's id as `resume`. With a proof, pass the result's `held`."
        )
    if not (stored.outcome and "held" in stored.outcome):
        raise nothing_held()
    return stored.outcome["held"]


def _located(name: object, store: Store) -> tuple[Any, StoredRun | None]:
    """A proof or its file, and the stored run if `name` is an id."""
    if isinstance(name, Untrusted):
        stored = store.read(name.text)
        return stored.proof, stored
    if isinstance(name, bytes) or (
        isinstance(name, str) and (name.lstrip().startswith("{") or is_link(encode(name)))
    ):
        return parse_proof(name if isinstance(name, bytes) else encode(name)), None
    if isinstance(name, str) and name.isalnum() and not os.path.isfile(name):  # noqa: PTH113 (never raises)
        stored = store.read(name)
        return stored.proof, stored
    if not isinstance(name, str | os.PathLike):
        return name, None
    path = Path(name)
    if not (os.access(path, os.R_OK) and not path.is_dir()):
        raise Refused(
            Code.BAD_FILE, f"There is no file {quoted(path)} that can be read. Name a proof, or a run's id."
        )
    return path, None


def read_grants(given: object) -> Json:
    if not isinstance(given, dict | None) or (given or {}).keys() - Grants.__annotations__.keys():
        raise WrongCall("`grants` must be a dict with `http_get`, `query` or both.")
    grants = {name: _listed(value) for name, value in (given or {}).items() if value is not None}
    if "query" in grants:
        files = grants["query"] if isinstance(grants["query"], list) else [grants["query"]]
        if not all(isinstance(file, str | os.PathLike) for file in files):
            raise WrongCall("`grants['query']` must be a list of paths.")
        grants["query"] = [Path(file) for file in files]
    return grants


def _listed(value: object) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _checked(signal: threading.Event | None) -> threading.Event | None:
    if signal is not None and not hasattr(signal, "is_set"):
        raise WrongCall("`signal` must be a threading.Event.")
    return signal
