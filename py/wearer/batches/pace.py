"""Backing off together: when the model answers one run with 429, all the runs in the process wait."""

import threading
from collections.abc import Callable
from time import monotonic

from wearer.core.ports import Request, Response, Transport
from wearer.errors import Code, Paused, Stopped
from wearer.models.endpoint import Endpoint
from wearer.models.loose import json_or_none
from wearer.models.rejection import rejection

TRIES = 10  # for one request
LONGEST_WAIT = 600
_LONGEST_GUESS = 60  # where the provider names no time
_SPREAD_SECONDS = 1


class PacedTransport:
    """Shared by a batch's runs. Only requests to the model wait, as a hermit must see a host's own 429."""

    def __init__(
        self, inner: Transport, endpoint: Endpoint, stop: threading.Event, notify: Callable[[str], None]
    ) -> None:
        self._inner = inner
        self._endpoint = endpoint
        self._stop = stop
        self._notify = notify
        self._lock = threading.Lock()
        self._until = 0.0
        self._spread = 0.0
        self._pauses = 0  # since the model last answered
        self._answers = 0

    def send(self, request: Request) -> Response:
        if request.method != "POST":
            return self._inner.send(request)
        answers, tries = self._answers, 0
        while True:
            tries += 1
            self._wait(tries)
            response = self._inner.send(request)
            wait = self._asked_to_wait(response)
            if wait is None:
                if response.ok:
                    with self._lock:
                        self._answers, self._pauses = self._answers + 1, 0
                return response
            name = self._endpoint.name
            if wait > LONGEST_WAIT:
                raise Paused(Code.RATE_LIMITED, f"{name} asks for a pause of {wait:,.0f} s. Wait that long.")
            if tries == TRIES:
                # Some providers answer so to a single request that is larger than a minute's allowance.
                code = Code.RATE_LIMITED if self._answers == answers else Code.MODEL_ERROR
                raise Paused(
                    code, f"{name} answered HTTP 429 {TRIES} times. Check the account's rate limits."
                )
            self._pause(wait)

    def _asked_to_wait(self, response: Response) -> float | None:
        """None too for a 429 that waiting will not mend, such as a spent quota."""
        if response.status != 429:
            return None
        return rejection(self._endpoint, response, json_or_none(response.text) or response.text).wait

    def _pause(self, asked: float) -> None:
        with self._lock:
            is_new = monotonic() >= self._until  # else this request was sent before the pause began
            self._pauses += is_new
            seconds = asked or min(2 ** min(max(self._pauses - 1, 0), 10), _LONGEST_GUESS)
            self._until = max(self._until, monotonic() + seconds)
            self._spread = min(seconds, _SPREAD_SECONDS)
        self._notify("The model is at its rate limit. All tasks wait whenever it says so.")

    def _wait(self, tries: int) -> None:
        """Those that were turned away most often go first, so that none is starved."""
        while (left := self._until + self._spread * (1 - tries / TRIES) - monotonic()) > 0:
            if self._stop.wait(left):
                break
        if self._stop.is_set():
            raise Stopped()
