"""Stands in for the C part of `multiprocessing`."""

from _limits import PROCESSES, refusing


class SemLock:
    SEM_VALUE_MAX = 2**31 - 1
    __init__ = refusing(OSError, PROCESSES)


sem_unlink = refusing(OSError, PROCESSES)
