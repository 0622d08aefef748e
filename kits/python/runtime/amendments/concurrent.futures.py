import sys
from concurrent.futures import Executor

from _limits import PROCESSES, refusing


class ProcessPoolExecutor(Executor):
    """The real one would bring all of multiprocessing into every shell that uses asyncio."""

    __init__ = refusing(OSError, PROCESSES)


sys.modules["concurrent.futures"].ProcessPoolExecutor = ProcessPoolExecutor
