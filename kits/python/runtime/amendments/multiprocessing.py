from multiprocessing.process import BaseProcess

from _limits import PROCESSES, refusing

BaseProcess.start = refusing(OSError, PROCESSES)
