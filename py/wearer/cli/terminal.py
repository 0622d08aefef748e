"""A terminal: control characters in untrusted text would be commands, and it may go away at any time."""

import contextlib
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from typing import TextIO

from wearer.core.shapes.events import WearEvent

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CHOICE = re.compile("`(header_row|leave_out|date_order|decimal_mark|encoding|types)`")
_FIRST_START = "wearer: Starting this hermit, which is slow only the first time."
_SLOW_SECONDS = 1.5


def inert(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def with_options(message: str) -> str:
    """Our messages name a choice of how to read data as a program does, and here it is an option."""
    return _CHOICE.sub(lambda choice: "--" + choice[1].replace("_", "-").removesuffix("s"), message)


def say(text: str) -> None:
    write_output("stderr", inert(text) + "\n")


def say_notice(event: WearEvent) -> None:
    if event["type"] == "notice":
        say(f"wearer: {event['message']}")


class StartReport:
    """Explains a first start: on a screen once it proves slow, and always if `verbose`."""

    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose
        self._timer: threading.Timer | None = None

    def hear(self, event: WearEvent) -> None:
        if self._timer and event["type"] == "running":
            self._timer.cancel()
        if event["type"] != "starting" or not event["first"]:
            return
        if self._verbose:
            say(_FIRST_START)
        elif sys.stderr and sys.stderr.isatty():
            self._timer = threading.Timer(_SLOW_SECONDS, say, [_FIRST_START])
            self._timer.daemon = True
            self._timer.start()


def write_output(stream_name: str, text: str) -> bool:
    """A hermit's output: exact in a pipe or a file, inert on a screen. False if the stream failed."""
    stream = sys.stdout if stream_name == "stdout" else sys.stderr
    if stream is None:
        return False
    try:
        stream.write(inert(text) if stream.isatty() else text)
        stream.flush()
    except KeyboardInterrupt:
        # A pipe that nobody reads would block the next write too.
        if not stream.isatty():
            abandon(stream)
        raise
    except OSError as error:
        abandon(stream)
        if stream_name == "stdout" and not isinstance(error, BrokenPipeError):
            say(f"wearer: The output cannot be written: {error.strerror}.")
        return False
    return True


def abandon(stream: TextIO) -> None:
    """Later writes go nowhere, as does Python's own flush at exit."""
    with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())


@contextlib.contextmanager
def stoppable() -> Iterator[None]:
    """SIGTERM and SIGHUP act as Ctrl-C does, unless they are ignored, as under nohup."""
    stopping = False

    def stop(number: int, frame: object) -> None:
        # A closing terminal sends several, and the later ones must not break off the saving.
        nonlocal stopping
        if not stopping:
            stopping = True
            raise KeyboardInterrupt

    with contextlib.ExitStack() as stack:
        for ending in signal.Signals if threading.current_thread() is threading.main_thread() else ():
            if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) == signal.SIG_DFL:
                stack.callback(signal.signal, ending, signal.signal(ending, stop))
        yield
