"""Tool calls outlive the requests that wait for them, so that a slow one is done, and paid for, once."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import anyio
import anyio.to_thread
from anyio.abc import TaskGroup

from wearer.api.turns import refusal
from wearer.core.ports import Json
from wearer.errors import WearerError
from wearer.mcp.results import shown
from wearer.mcp.runner import Wearing
from wearer.native.store.mcp_runs import RECENT_SECONDS

_AT_ONCE = 8
_SAVING_SECONDS = 1.5


class Request(NamedTuple):
    key: object  # equal for a repeat
    work: Callable[[Wearing], Json]
    run: str | None = None  # that it would move on
    only_resumes: bool = False  # so whatever is being done with that run serves it


class Call:
    def __init__(self, request: Request, wearing: Wearing) -> None:
        self.request, self.wearing = request, wearing
        self._waiters = 0
        self.ended = anyio.Event()
        self.expires = float("inf")
        self.saved = threading.Event()  # for the main thread, which has no event loop
        self._outcome: Json | Exception = {}

    @property
    def run(self) -> str | None:
        return self.wearing.run or self.request.run

    def is_like(self, request: Request) -> bool:
        return request.key == self.request.key or (request.run is not None and request.run == self.run)

    def serves(self, request: Request) -> bool:
        return request.key == self.request.key or (request.only_resumes and request.run == self.run)

    def perform(self) -> None:
        try:
            self._outcome = self.request.work(self.wearing)
        except WearerError as error:
            self._outcome = shown(refusal(error))
        except Exception as error:  # fails its own request, and not the server
            self._outcome = error
        finally:
            self.saved.set()

    async def wait(self, deadline: float) -> bool:
        """Whether it has ended by then. It is cancelled along with the last request that waits for it."""
        self._waiters += 1
        try:
            with anyio.CancelScope(deadline=deadline):
                await self.ended.wait()
        except anyio.get_cancelled_exc_class():
            if self._waiters == 1 and not self.ended.is_set():
                self.wearing.brake.pull()
            raise
        finally:
            self._waiters -= 1
        return self.ended.is_set()

    def result(self) -> Json:
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome


class Calls:
    """Those that are going on, and those whose result nobody has had. All but `stop` is for one loop."""

    def __init__(self, new_wearing: Callable[[], Wearing]) -> None:
        self._new_wearing = new_wearing
        self._threads = anyio.CapacityLimiter(_AT_ONCE)
        self._calls: list[Call] = []

    async def serving(self, request: Request, tasks: TaskGroup) -> Call:
        """An earlier call if one serves, and else a new one."""
        self._calls = [call for call in self._calls if time.monotonic() < call.expires]
        while like := [call for call in self._calls if call.is_like(request)]:
            for call in reversed(like):
                if call.serves(request) and call.wearing.brake.release():
                    return call
            # One that is stopping holds its run until it has stored what was paid for.
            if not (stopping := next((call for call in like if call.wearing.signal.is_set()), None)):
                break
            await stopping.ended.wait()
            self._calls = [call for call in self._calls if call is not stopping]
        call = Call(request, self._new_wearing())
        self._calls.append(call)
        tasks.start_soon(self._perform, call)
        return call

    async def collect(self, call: Call) -> Json:
        await anyio.to_thread.run_sync(call.wearing.delivered)
        # What earlier calls had to say of its run is out of date.
        self._calls = [each for each in self._calls if not (each.ended.is_set() and _same(each, call))]
        return call.result()

    def stop(self) -> None:
        calls, deadline = list(self._calls), time.monotonic() + _SAVING_SECONDS
        for call in calls:
            call.wearing.signal.set()
        for call in calls:
            call.saved.wait(deadline - time.monotonic())

    async def _perform(self, call: Call) -> None:
        await anyio.to_thread.run_sync(call.perform, abandon_on_cancel=True, limiter=self._threads)
        call.expires = time.monotonic() + RECENT_SECONDS
        call.ended.set()


def _same(one: Call, other: Call) -> bool:
    return one is other or (one.run is not None and one.run == other.run)
