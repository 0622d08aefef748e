"""Stopping a run without throwing away a request that is being paid for."""

import threading

from wearer.core.shapes.events import WearEvent


class Brake:
    """A client's timeout looks like a person's cancel. So the run stops, but only between two requests."""

    def __init__(self, signal: threading.Event) -> None:
        self._signal = signal
        self._lock = threading.Lock()
        self._pulled = False
        self._in_flight = False

    def pull(self) -> None:
        with self._lock:
            self._pulled = True
            self._stop_if_idle()

    def release(self) -> bool:
        """False if it is too late."""
        with self._lock:
            self._pulled = False
            return not self._signal.is_set()

    def hear(self, event: WearEvent) -> None:
        if event["type"] in ("call", "step", "retry"):
            with self._lock:
                self._in_flight = False
                self._stop_if_idle()
                self._in_flight = event["type"] != "step"

    def _stop_if_idle(self) -> None:
        if self._pulled and not self._in_flight:
            self._signal.set()
