import threading

from _limits import WAITING

start_thread, wait_on = threading.Thread.start, threading.Condition.wait


def start(thread):
    if (type(thread).__module__, type(thread).__name__) != ("anyio._backends._asyncio", "WorkerThread"):
        return start_thread(thread)
    from _in_place import Handover

    thread.queue = Handover(thread)


def wait(condition, timeout=None):
    """Events, queues and futures all wait here."""
    if timeout is None:
        raise RuntimeError(WAITING)
    return wait_on(condition, timeout)


threading.Thread.start, threading.Condition.wait = start, wait
