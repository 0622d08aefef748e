"""Hands a batch's tasks to an executor, a few at a time, and writes down what comes back."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from wearer.batches.results import Results
from wearer.batches.tasks import Notify, Task
from wearer.batches.worker import Call, Job, Order, Report, Workplace
from wearer.core.ports import Json
from wearer.core.runs import request
from wearer.core.runs.run import not_begun
from wearer.errors import Code, Paused, Problem, Refused, Stopped, quoted
from wearer.native.saved_files import write_files

# Any other task would meet these too.
_FATAL = {Code.WRONG_KEY, Code.UNKNOWN_MODEL, Code.OUT_OF_CREDIT, Code.RATE_LIMITED, Code.DATASET_NEEDED}
# A refusal is fatal too, but for these.
_OF_ONE_TASK = {
    Code.BAD_TASK,
    Code.BAD_INPUT,
    Code.BAD_DOCUMENT,
    Code.DOCUMENT_TOO_LARGE,
    Code.BAD_FILE,
    Code.MEMORY_NEEDED,
}
# One task may cause these, so they stop the batch only if they come again and again.
_SUSPECT = {Code.MODEL_UNREACHABLE, Code.WORKER_FAILED}
_SUSPECT_IN_A_ROW = 20
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2


def still_to_do(tasks: Sequence[Task], results: Results, retry_failed: bool) -> list[tuple[int, int]]:
    """Rows and their attempts. Those never tried come first, so that bad ones cannot hold them up."""
    fresh, again = [], []
    for row, task in enumerate(tasks):
        line = results.lines.get(task.key)
        if line is None:
            fresh.append((row, 1))
        elif not line.finished:
            again.append((row, line.attempt))
        elif retry_failed and line.status != "done":
            again.append((row, line.attempt + 1))
    return fresh + again


class Recorder(Protocol):
    def add(self, row: int, result: Json, attempt: int, finished: bool) -> None: ...

    def put_in_order(self) -> None: ...


@dataclass
class Dispatch:
    job: Job
    workplace: Workplace
    shell: bytes
    shared: request.Task  # the arguments after each task, and the inputs that all have
    tasks: Sequence[Task]
    results: Recorder
    out_dir: Path | None  # None leaves the files in their runs
    executor: Executor
    notify: Notify
    on_line: Callable[[str], None]  # gets its status
    _flying: dict[Future[Report | None], tuple[int, Call]] = field(default_factory=dict)
    _reason: Problem | None = None
    _suspect: int = 0
    ran: int = 0  # the tasks that were begun, and got a line

    def run(
        self, rows: Iterator[tuple[int, int]], concurrency: int, signal: threading.Event
    ) -> Problem | None:
        """Returns why the batch was stopped, if it was."""
        try:
            while not self._reason:
                if signal.is_set():
                    self._reason = Stopped().to_json()
                elif len(self._flying) < concurrency and (waiting := next(rows, None)):
                    self._begin(*waiting)
                    self._collect(0)
                elif self._flying:
                    self._collect(_POLL_SECONDS)
                else:
                    break
        except KeyboardInterrupt:
            self._reason = Stopped().to_json()
        finally:
            self.workplace.stop.set()
            self._flying = {future: each for future, each in self._flying.items() if not future.cancel()}
        wait(self._flying, _GRACE_SECONDS)
        self._collect(0)
        with self._halting():
            self.results.put_in_order()
        return self._reason

    @contextmanager
    def _halting(self) -> Iterator[None]:
        """Nothing is lost if the results cannot be written, as the runs are in the history."""
        try:
            yield
        except Refused as error:
            self._halt(error.to_json())

    def _halt(self, reason: Problem) -> None:
        self._reason = self._reason or reason
        self.workplace.stop.set()

    def _begin(self, row: int, attempt: int) -> None:
        task = self.tasks[row]
        try:
            order = Order(task.key, attempt, task.read(self.shared))
        except Refused as error:
            self._record(row, attempt, Report.of(not_begun(error)))
        else:
            self._submit(row, Call(self.job, order, workplace=self.workplace))

    def _submit(self, row: int, call: Call) -> None:
        try:
            self._flying[self.executor.submit(call.wear)] = row, call
        except Exception as error:  # each executor has errors of its own
            self._reason = _worker_failed(error).to_json()

    def _collect(self, seconds: float) -> None:
        for future in wait(self._flying, seconds, FIRST_COMPLETED).done:
            row, call = self._flying.pop(future)
            try:
                report = future.result()
            except Exception as error:
                report = Report.of(not_begun(_worker_failed(error)))
                if isinstance(error, BrokenExecutor):
                    self._reason = self._reason or report.result["error"]
            if report:
                self._record(row, call.order.attempt, report)
            elif not self._reason:
                self._submit(row, replace(call, shell=self.shell))

    def _record(self, row: int, attempt: int, report: Report) -> None:
        status, error = report.result["status"], report.result["error"]
        if status == "stopped":
            return
        code = error and error["code"]
        self._suspect = self._suspect + 1 if code in _SUSPECT else 0
        is_fatal = code in _FATAL or (status == "refused" and code not in _OF_ONE_TASK)
        if is_fatal or self._suspect >= _SUSPECT_IN_A_ROW:
            self._halt(error)
        with self._halting():
            folder = f"{row + 1}-{self.tasks[row].key[:8]}"
            paths = write_files(report.files, self.out_dir / folder) if self.out_dir else {}
            files = {name: {"size": len(report.files[name]), "path": str(at)} for name, at in paths.items()}
            self.results.add(row, report.result | {"files": files}, attempt, report.finished)
            self.ran += status != "refused"
            for notice in (*report.notices, *report.result["warnings"]):
                self.notify(notice)
            self.on_line(status)


def _worker_failed(error: Exception) -> Paused:
    return Paused(
        Code.WORKER_FAILED,
        f"A worker could not run a task: {quoted(f'{type(error).__name__}: {error}', 300)}. "
        "Check that the workers are up, and have this version of hermit-wearer.",
    )
