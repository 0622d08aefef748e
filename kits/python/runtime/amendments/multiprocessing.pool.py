"""A pool of threads does each job as it is submitted."""

from multiprocessing.pool import CLOSE, RUN, ThreadPool

from _in_place import as_worker


class Jobs:
    """In place of the queue that a pool's threads would read."""

    def __init__(self, results):
        self._results = results

    def put(self, batch):
        tasks, set_length = batch
        done = 0
        for job, index, function, args, kwargs in tasks:
            try:
                with as_worker():
                    outcome = True, function(*args, **kwargs)
            except Exception as error:
                outcome = False, error
            self._results[job]._set(index, outcome)
            done += 1
        if set_length:
            set_length(done)


def start(pool, processes=None, initializer=None, initargs=()):
    pool._state, pool._cache, pool._pool = RUN, {}, [None] * (processes or 1)
    pool._taskqueue = Jobs(pool._cache)
    if initializer:
        initializer(*initargs)


def stop(pool):
    pool._state = CLOSE


ThreadPool.__init__ = start
ThreadPool.close = ThreadPool.terminate = ThreadPool.join = ThreadPool.__del__ = stop
