"""Running a hermit, and checking a run."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wearer.api.answers import Answers, Approve, Ask, Brain, require_function
from wearer.api.options import Grants, checked_signal, data_files, listed, request_from
from wearer.api.results import Result, Verdict
from wearer.core.runs.proof import read_proof
from wearer.core.runs.request import picked, read_args
from wearer.core.runs.resumption import nothing_held
from wearer.core.runs.run import not_begun
from wearer.core.runs.verification import failed_verdict
from wearer.core.shapes.events import Listener, unheard
from wearer.core.shapes.hermits import Preview
from wearer.core.shapes.notes import Note
from wearer.core.shapes.options import BudgetJson, EndpointJson, Mode, Readings, Rewind, SecretJson
from wearer.core.shapes.payments import PayJson
from wearer.core.shapes.records import Step
from wearer.errors import WearerError, WrongCall
from wearer.native import verification
from wearer.native.caller import Caller
from wearer.native.data_files import preview
from wearer.native.documents import DocumentFile, TaskFiles, read_inputs, read_task
from wearer.native.resolve.names import CardName, File, read_name
from wearer.native.session import Session
from wearer.native.store.history import Store
from wearer.native.store.keeper import Keeper, with_private_notes
from wearer.native.store.notebook import bundled, named_notes
from wearer.native.store.records import Record, RunName, read_record

NoteName = str | Note  # its id, or the note


def wear(
    card: CardName | None = None,
    task: str | None = None,
    *,
    inputs: Mapping[str, object] | None = None,
    ask: Ask | None = None,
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
    private: bool = False,
    budget: BudgetJson | None = None,
    pay: PayJson | None = None,
    index: File | None = None,
    shell: File | bytes | None = None,
    hash: str | None = None,
    resume: RunName | None = None,
    rewind: Rewind | None = None,
    replies_from: RunName | None = None,
    accept: bool | Step = False,
    keep: bool = True,
    on_event: Listener | None = None,
    signal: threading.Event | None = None,
) -> Result:
    """Verifies a hermit and runs it. Returns for every outcome, and raises TypeError on a wrong call.

    `brain`, `ask`, `approve` and `on_event` are called on this thread. Setting `signal` stops the run.
    """
    require_function(on_event, "on_event")
    answers = Answers(brain if callable(brain) else None, approve, ask)
    caller = Caller(on_event or unheard, answers, checked_signal(signal))
    name, words = read_name(card, index, shell, hash), read_args({"task": task, "args": listed(args)})
    record = None
    with Session(caller) as session:
        store = session.store
        try:
            record = None if resume is None else read_record(resume, store)
            files = TaskFiles() if task_file is None else read_task(task_file, caller.listener)
            request = request_from(
                args=[*files.args, *words],
                inputs=read_inputs(inputs, caller.listener),
                documents=files.documents,
                warnings=files.warnings,
                notes=named_notes(store, notes) if notes else None,
                follow=None if follow is None else read_record(follow, store).proof,
                brain=brain,
                grants=grants,
                reading=reading,
                secrets=secrets,
                approvals=approvals,
                private=private,
                budget=budget,
                pay=pay,
                rewind=rewind,
                accept=_held(record) if accept is True else accept or None,
            )
            if replies_from is not None:
                earlier = read_record(replies_from, store)
                journal = with_private_notes(read_proof(earlier.proof)[1], earlier.stored, store)
                request = replace(request, replies_from=journal)
            # A rewind makes a new run.
            stored = record.stored if record and rewind is None else None
            keeper = Keeper(store, caller.listener, stored.id if stored else None) if keep else None
            terms = session.terms(name, request, record)
            if notes and terms.data:  # this very run may read a note's file in another way
                picked(named_notes(store, notes, terms.data))
            ended = session.run(terms, keeper)
        except WrongCall:
            raise
        except WearerError as error:
            run = record.stored.id if keep and rewind is None and record and record.stored else None
            return Result.of(not_begun(error, record.proof if record else None), run)
        return Result.of(ended, keeper.id if keeper else None)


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
    name, signal = read_name(None, index, shell, hash), checked_signal(signal)
    with Store() as store:
        try:
            record = read_record(proof, store)
            record = record._replace(proof=bundled(record.proof, store)) if record.stored else record
        except WearerError as error:
            return Verdict(**failed_verdict(error))
        return Verdict(**verification.verify(record, name, store, budget, signal))


def attach(files: Sequence[File] | File, *, reading: Readings | None = None) -> Preview:
    """Reads files as `grants["query"]` would, and gives their tables and warnings. Raises WearerError."""
    return preview(data_files(files), listed(reading))


def _held(record: Record | None) -> Step:
    if not (record and record.stored):
        raise WrongCall(
            "`accept=True` needs a stored run's id as `resume`. With a proof, pass the result's `held`."
        )
    if not (record.stored.outcome and "held" in record.stored.outcome):
        raise nothing_held()
    return record.stored.outcome["held"]
