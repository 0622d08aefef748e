"""`wear`, for a program with an event loop."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial
from typing import Any

from wearer.api.answers import ReadsRequests
from wearer.api.options import checked_signal
from wearer.api.results import Result
from wearer.api.runs import wear
from wearer.errors import Stopped
from wearer.native.resolve.names import CardName

_POLL_SECONDS = 0.05


class _Stop(threading.Event):
    """Also set while the caller's own signal is."""

    def __init__(self, signal: threading.Event | None) -> None:
        super().__init__()
        self._signal = signal

    def is_set(self) -> bool:
        return super().is_set() or bool(self._signal and self._signal.is_set())


async def wear_async(card: CardName | None = None, task: str | None = None, **options: Any) -> Result:
    """As `wear`, and its functions may be async. Cancelling it stops the run, which is kept.

    `on_event` and async functions run in the event loop. Others run in a thread, as they may block.
    """
    loop, stop = asyncio.get_running_loop(), _Stop(checked_signal(options.get("signal")))
    for name in ("brain", "ask", "approve", "on_event"):
        if callable(function := options.get(name)) and not isinstance(function, ReadsRequests):
            options[name] = _from_thread(function, loop, stop, is_listener=name == "on_event")
    # A thread of its own, as runs that wait for a person would use up the loop's few.
    thread = ThreadPoolExecutor(1)
    options["signal"] = stop
    work = partial(copy_context().run, partial(wear, card, task, **options))
    running = loop.run_in_executor(thread, work)
    thread.shutdown(wait=False)
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        stop.set()
        await asyncio.wait([running])
        raise


def _from_thread(
    function: Callable[[Any], Any], loop: asyncio.AbstractEventLoop, stop: _Stop, is_listener: bool
) -> Callable[[Any], Any]:
    async def settled(value: Awaitable[Any]) -> Any:
        return await value

    async def heard(event: object) -> None:
        if inspect.isawaitable(value := function(event)):
            await value

    def call(given: object) -> Any:
        value = heard(given) if is_listener else function(given)
        if not inspect.isawaitable(value):
            return value
        pending: Future[Any] = asyncio.run_coroutine_threadsafe(settled(value), loop)
        while not pending.done():
            if not wait([pending], _POLL_SECONDS).done and stop.is_set():
                pending.cancel()
        try:
            return pending.result()
        except CancelledError:
            if is_listener:
                return None
            raise Stopped() from None

    vars(call)["label"] = getattr(function, "label", "")
    return call
