"""One hermit over many tasks. docs/batches.md describes it."""

import json
import os
import sys
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from wearer.api.answers import Answers, Brain, require_function
from wearer.api.options import Grants, checked_signal, request_from
from wearer.api.results import Error, as_error
from wearer.batches.tasks import Notify
from wearer.core.policy.money import read_limit
from wearer.core.ports import Json
from wearer.core.shapes.events import Listener, unheard
from wearer.core.shapes.hermits import FileReading
from wearer.core.shapes.options import BudgetJson, EndpointJson, Readings
from wearer.core.shapes.payments import PayJson
from wearer.core.text import counted
from wearer.errors import Code, Refused, WrongCall, quoted
from wearer.inputs.datasets.choices import listed, read_choices
from wearer.native.caller import Caller
from wearer.native.documents import read_inputs
from wearer.native.places import home
from wearer.native.resolve.names import CardName, File, read_name, text_of
from wearer.native.session import Session

DEFAULT_CONCURRENCY = 4
MAX_CONCURRENCY = 1024
_MAX_NOTICES = 50


@dataclass(frozen=True)
class BatchResult:
    """Iterating over it reads the results from their file, in the order of the tasks."""

    id: str
    status: Literal["done", "failed", "paused", "stopped"]
    error: Error | None  # why it was paused or stopped
    total: int
    counts: dict[str, int]  # of the lines, by status
    out: Path
    ran: int  # the tasks that were run this time. The other lines were there before
    warned: int  # the lines that have warnings

    def __iter__(self) -> Iterator[Json]:
        with self.out.open("rb") as file:
            yield from map(json.loads, file)


def batch(
    card: CardName | None,
    tasks: File | Iterable[str | Mapping[str, Any]],
    out: File,
    *,
    inputs: Mapping[str, object] | None = None,
    out_dir: File | None = None,
    column: str = "task",
    tasks_reading: FileReading | None = None,
    args: Sequence[str] | None = None,
    brain: EndpointJson | Brain | None = None,
    grants: Grants | None = None,
    reading: Readings | None = None,
    secrets: list[dict[str, Any]] | None = None,
    budget: BudgetJson | None = None,
    pay: PayJson | None = None,
    index: File | None = None,
    shell: File | bytes | None = None,
    hash: str | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    executor: Executor | None = None,
    retry_failed: bool = False,
    progress: bool = False,
    on_event: Listener | None = None,
    signal: threading.Event | None = None,
) -> BatchResult:
    """Wears a hermit for each task, and writes a line of JSON for each to `out`. Call it again to go on.

    Raises WearerError if it cannot begin. `on_event` gets notices. It and `brain` are called on any thread.
    """
    # Imported here, as no other function of the API needs them.
    from tqdm import tqdm

    from wearer.batches.dispatch import Dispatch, still_to_do
    from wearer.batches.identity import identity
    from wearer.batches.plan import Source, read_plan
    from wearer.batches.results import Batch, open_results, set_aside_path
    from wearer.batches.worker import Job, Workplace, without_keys

    require_function(on_event, "on_event")
    if type(concurrency) is not int or not 1 <= concurrency <= MAX_CONCURRENCY:
        raise WrongCall(f"`concurrency` must be a whole number from 1 to {MAX_CONCURRENCY:,}.")
    if executor is not None and not hasattr(executor, "submit"):
        raise WrongCall("`executor` must be a concurrent.futures.Executor.")
    if not (text_of(out, "out") and isinstance(column, str)):
        raise WrongCall("`out` must name a file, and `column` a column.")
    signal, answers = (
        checked_signal(signal) or threading.Event(),
        Answers(brain if callable(brain) else None, None),
    )
    path, notify = Path(out).resolve(), notifier(on_event or unheard)
    request = request_from(
        args=args,
        inputs=read_inputs(inputs, on_event or unheard),
        brain=brain,
        grants=grants,
        reading=reading,
        secrets=secrets,
        budget=budget,
        pay=pay,
    )
    if read_limit(pay):
        _require_this_computer(executor)
    with Session(Caller()) as session:
        terms = session.terms(read_name(card, index, shell, hash), replace(request, is_draft=True))
    folder = Path(text_of(out_dir, "out_dir") or path.with_name(f"{path.stem}.files")).resolve()
    source = Source(tasks, column, read_choices(tasks_reading), {path, set_aside_path(path), folder})
    rows, files = read_plan(source, terms, request.task, notify)
    _note_renamed(rows[0].columns, notify)
    with ExitStack() as stack:
        workplace = Workplace(terms, notify)
        if executor is None:
            workplace.prepare()
        results = stack.enter_context(
            open_results(path, Batch(terms.shell.digest, identity(terms, files), rows), notify)
        )
        workplace.share_limit(f"batch {results.id}")
        to_do = still_to_do(rows, results, retry_failed)
        _note_other_models(
            [line.model for line in results.lines.values() if line.finished], workplace.model, notify
        )
        if executor is None:
            executor = ThreadPoolExecutor(concurrency)
            stack.callback(executor.shutdown, wait=False)  # a brain that is a function cannot be interrupted
        bar = stack.enter_context(
            tqdm(total=len(rows), initial=len(rows) - len(to_do), unit="task", disable=not progress)
        )

        missed = 0

        def on_line(status: str) -> None:
            nonlocal missed
            missed += status != "done"
            bar.set_postfix_str(f"{missed:,} not done" if missed else "", refresh=False)
            bar.update()

        job = Job(
            results.id,
            os.urandom(8).hex(),
            terms.card,
            without_keys(workplace.request),
            files,
            answers,
            home(),
        )
        dispatch = Dispatch(
            job, workplace, terms.shell.data, request.task, rows, results, folder, executor, notify, on_line
        )
        reason = dispatch.run(iter(to_do), concurrency, signal)
    counts = Counter(line.status for line in results.lines.values())
    warned = sum(line.warned for line in results.lines.values())
    status: Any = "done" if counts["done"] == len(rows) else "failed"
    if reason:
        status = "stopped" if reason["code"] == Code.STOPPED else "paused"
    return BatchResult(
        results.id, status, as_error(reason), len(rows), dict(counts), path, dispatch.ran, warned
    )


def _require_this_computer(executor: Executor | None) -> None:
    from concurrent.futures import ProcessPoolExecutor

    if not isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor | None):
        raise Refused(
            Code.BAD_LIMIT,
            "This executor's workers may not share this computer's ledger, so the spending limit could not "
            "be kept. Leave the executor or --dask out, or use a pool of threads or processes.",
        )


def _note_renamed(columns: Json, notify: Notify) -> None:
    from wearer.batches.lines import free_name

    if renamed := {name: free for name in columns if (free := free_name(name, columns)) != name}:
        notify(f"The results have their own {listed(renamed)}, so the tasks' is {listed(renamed.values())}.")


def _note_other_models(finished: list[str], chosen: str | None, notify: Notify) -> None:
    if others := [model for model in finished if model not in ("", chosen)]:
        notify(
            f"{listed(sorted(set(others)))} has answered {counted(len(others), 'task')} already, and those "
            f"results stay. For answers from {quoted(chosen)}, name another file."
        )


def notifier(listener: Listener) -> Notify:
    """Many runs say the same thing. It is passed on once, and clear of the progress bar."""
    from tqdm import tqdm

    said: set[str] = set()

    def notify(message: str) -> None:
        if message not in said and len(said) <= _MAX_NOTICES:
            said.add(message)
            with tqdm.external_write_mode(sys.stderr):
                last = len(said) > _MAX_NOTICES
                listener({"type": "notice", "message": "Further notices are left out." if last else message})

    return notify
