"""Does a worker thread's job on the only thread."""

import sys
from contextlib import contextmanager


@contextmanager
def as_worker():
    """A worker has no event loop, so its job may run one of its own."""
    if not (events := sys.modules.get("asyncio.events")):
        yield
        return
    local = getattr(events.get_event_loop_policy(), "_local", None)
    running = events._get_running_loop()
    events._set_running_loop(None)
    try:
        with emptied(local):
            yield
    finally:
        events._set_running_loop(running)


@contextmanager
def emptied(local):
    """Sets aside what a threading.local holds."""
    values = getattr(local, "__dict__", {})
    held = values.copy()
    values.clear()
    try:
        yield
    finally:
        values.clear()
        values.update(held)


class Handover:
    """The queue of an anyio worker, whose loop is run for each job and then told to stop."""

    def __init__(self, worker):
        self._worker, self._jobs = worker, []

    def put_nowait(self, job):
        # Not at once, as anyio may be holding a lock that its worker takes.
        if job:
            sys.modules["asyncio"].get_running_loop().call_soon(self._work, job)

    def _work(self, job):
        self._jobs += [None, job]
        with as_worker(), emptied(sys.modules[type(self._worker).__module__].threadlocals):
            self._worker.run()

    def get(self, timeout=None):
        return self._jobs.pop()

    def task_done(self):
        pass
