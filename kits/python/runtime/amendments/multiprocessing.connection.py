import sys

from _limits import PROCESSES, refusing

sys.modules["multiprocessing.connection"].Pipe = refusing(OSError, PROCESSES)
