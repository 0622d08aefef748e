"""A sealed WASI preview 1: argv, an empty stdin, stdout and stderr. No files, sockets or environment.

It is our own because a replay needs the same clock and entropy on every engine, and a seal is easier to trust
with no file system behind it.

Every answer here is part of the proof format: changing one changes what old runs replay to.
"""

from collections.abc import Callable
from functools import partial

from wearer.core.shells.signatures import WASI_MODULE
from wearer.core.wasi import absent, arguments, clocks, poll, streams
from wearer.core.wasi.process import Process

MODULE = WASI_MODULE
_FUNCTIONS = arguments.FUNCTIONS | clocks.FUNCTIONS | streams.FUNCTIONS | poll.FUNCTIONS | absent.FUNCTIONS
SIGNATURES = {name: signature for name, (signature, _) in _FUNCTIONS.items()}


def bound(name: str, process: Process) -> Callable[..., int]:
    return partial(_FUNCTIONS[name][1], process)
