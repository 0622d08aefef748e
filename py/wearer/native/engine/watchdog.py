"""The guest runs in a thread of its own. The caller's thread keeps its time, and does all that it asks.

So once `supervise` has returned, a guest that still waits on the network can reach nothing.
"""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from wearer.core.runs.run import Outcome, Run
from wearer.core.shapes.events import WearEvent
from wearer.errors import Stopped, WearerError
from wearer.native.engine.runner import WasmtimeEngine

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.5
# wasmtime runs the guest on this thread's stack, which is small by default on macOS and Windows.
_STACK_BYTES = 16 << 20


class _Task(NamedTuple):
    work: Callable[[], object]
    done: Future[Any] | None  # None where the guest does not wait
    is_report: bool


class Watchdog:
    def __init__(self, engine: WasmtimeEngine, signal: threading.Event | None = None) -> None:
        self._engine = engine
        self._signal = signal or threading.Event()
        self._tasks: SimpleQueue[_Task | None] = SimpleQueue()
        self.guest_ended = False  # else its thread may still be at work after `supervise`
        self._begun = False
        self._counting = False
        self._start_by = math.inf
        self._clock: tuple[float, float | None] = (0, None)  # seconds spent, and since when more are

    def notice(self, event: WearEvent) -> None:
        if event["type"] == "starting":
            self._start_by = time.monotonic() + event["seconds"]
        elif event["type"] in ("running", "step"):
            self._counting, self._start_by = True, math.inf
        elif event["type"] == "call":
            self._counting = event["counts"]
        self._count(self._counting)

    def report(self, listener: Callable[[WearEvent], None], event: WearEvent) -> None:
        """The guest waits until the listener has had any event but output."""
        if not self._begun:
            listener(event)
        elif event["type"] == "output":
            self._tasks.put(_Task(lambda: listener(event), None, True))
        else:
            self._hand_over(lambda: listener(event), is_report=True)
            self.notice(event)

    def ask(self, work: Callable[[], object]) -> Any:
        """Has the caller's thread do `work`, unless the run is stopped first."""
        return self._hand_over(work, is_report=False) if self._begun else work()

    def supervise(self, run: Run) -> Outcome:
        outcome: Future[Outcome] = Future()

        def advance() -> None:
            try:
                outcome.set_result(run.advance())
            except BaseException as error:
                outcome.set_exception(error)
            self._count(False)
            self._tasks.put(None)

        self._begun = True
        reason: WearerError = Stopped()
        try:
            threading.stack_size(_STACK_BYTES)
            threading.Thread(target=advance, daemon=True).start()
            self._serve(run)
        except KeyboardInterrupt:
            pass
        except WearerError as error:
            reason = error
        finally:
            self._engine.interrupt(reason)
        # A thread that waits on the network cannot be interrupted, and need not be waited for.
        self.guest_ended = bool(wait([outcome], _GRACE_SECONDS).done)
        for _ in range(self._tasks.qsize()):
            if (task := self._tasks.get()) and task.is_report:
                task.work()
        return outcome.result() if self.guest_ended else Outcome(reason.status, error=reason)

    def _serve(self, run: Run) -> None:
        """Returns when the guest has ended, or raises the reason to end it."""
        while True:
            self._check_signal()
            if self._spent() > run.budget.seconds:
                raise run.budget.out_of_time()
            if time.monotonic() > self._start_by:
                raise run.budget.slow_to_start()
            try:
                task = self._tasks.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            if task is None:
                return
            result = task.work()
            # A listener may stop the run before its next call. An answer is paid for, and is passed on.
            if task.is_report:
                self._check_signal()
            if task.done:
                task.done.set_result(result)

    def _check_signal(self) -> None:
        if self._signal.is_set():
            raise Stopped()

    def _hand_over(self, work: Callable[[], object], is_report: bool) -> Any:
        done: Future[Any] = Future()
        self._count(False)
        self._tasks.put(_Task(work, done, is_report))
        while not wait([done], _POLL_SECONDS).done:
            if not done.done():
                self._engine.check()
        self._count(self._counting)
        return done.result()

    def _count(self, counting: bool) -> None:
        self._clock = self._spent(), time.monotonic() if counting else None

    def _spent(self) -> float:
        spent, since = self._clock
        return spent if since is None else spent + time.monotonic() - since
