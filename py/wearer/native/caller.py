"""Whoever asked for a run, and the ports through which a guest reaches them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from wearer.core.ports import Ports, Request, Response, Transport
from wearer.core.shapes.events import Listener, Stream, unheard
from wearer.core.shapes.needs import Failure, NeedJson
from wearer.native.engine.runner import WasmtimeEngine
from wearer.native.engine.watchdog import Watchdog
from wearer.native.net.transport import HttpxTransport


def _nobody(need: NeedJson) -> Failure:
    return {"failure": "there is nobody to ask"}


@dataclass(frozen=True)
class Caller:
    """Its functions are called on the thread that began the run, and never after the run has returned."""

    listener: Listener = unheard
    ask: Callable[[NeedJson], Any] = _nobody
    signal: threading.Event | None = None
    transport: Transport | None = None  # unlike the rest, this is called on the guest's thread


class Connection:
    """One guest's ports, and the watchdog that serves them."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._engine = WasmtimeEngine()
        self._transport = caller.transport or HttpxTransport()
        self.watchdog = Watchdog(self._engine, caller.signal)
        emit = partial(self.watchdog.report, caller.listener)
        self.ports = Ports(self._engine, self, emit, self._write, self._engine.sleep, self._ask)

    def send(self, request: Request) -> Response:
        """A stopped run follows no redirect, and tries no other form of its request."""
        self._engine.check()
        return self._transport.send(request)

    def _write(self, stream: Stream, text: str) -> None:
        self.ports.emit({"type": "output", "stream": stream, "text": text})

    def _ask(self, need: NeedJson) -> Any:
        return self.watchdog.ask(partial(self._caller.ask, need))
