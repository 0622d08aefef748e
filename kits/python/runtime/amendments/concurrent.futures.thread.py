"""A pool of threads does each job as it is submitted."""

from concurrent.futures import Future
from concurrent.futures.thread import BrokenThreadPool, ThreadPoolExecutor, _WorkItem
from contextvars import Context

from _in_place import as_worker


def submit(pool, fn, /, *args, **kwargs):
    if pool._shutdown:
        raise RuntimeError("cannot schedule new futures after shutdown")
    if not hasattr(pool, "_context"):
        pool._context = Context()
        if pool._initializer:
            _initialize(pool)
    if pool._broken:
        raise BrokenThreadPool(pool._broken)
    future = Future()
    with as_worker():
        pool._context.copy().run(_WorkItem(future, fn, args, kwargs).run)
    return future


def _initialize(pool):
    try:
        pool._context.run(pool._initializer, *pool._initargs)
    except Exception as error:
        pool._initializer_failed()
        raise BrokenThreadPool(pool._broken) from error


ThreadPoolExecutor.submit = submit
