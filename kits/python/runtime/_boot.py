"""Makes a started interpreter ready for the author's script. main.c calls prepare()."""

import _functools
import _sitebuiltins
import _thread
import builtins
import os
import sys
from _frozen_importlib_external import FileFinder, SourceFileLoader

import _opening
from _limits import PROCESSES, QUESTIONS, THREADS, refusing

HOME = "/hermit"
SCRIPT = "agent.py"


def prepare():
    """Return the script's parts, for main.c to run."""
    os.chdir(HOME)
    os.environ["HOME"] = "/tmp"  # libraries look for their settings there, and fail if there is none
    os.getuid = os.geteuid = os.getgid = os.getegid = lambda: 1000  # WASI has no users, and libraries ask
    # The library's finder is made already. All other code is imported from source, which a reader can see.
    sys.path[:] = [HOME, "/lib", f"{HOME}/site"]
    library_hook = sys.path_hooks[-1]
    source_hook = FileFinder.path_hook((SourceFileLoader, [".py"]))
    sys.path_hooks[:] = [lambda path: (library_hook if in_library(path) else source_hook)(path)]
    if os.path.isdir("/lib/_bridge"):  # noqa: PTH112 (packed only beside an HTTP client)
        __import__("_bridge").install()
    sys.stdout.reconfigure(line_buffering=True)
    sys.excepthook = report
    builtins.exit = builtins.quit = _sitebuiltins.Quitter("exit", "end of input")
    builtins.input = staticmethod(ask)  # which, like a built-in, is never bound
    _thread.start_new_thread = _thread.start_joinable_thread = refusing(RuntimeError, THREADS)
    # functools then uses its Python version, so a cached function recurses as deep as any other.
    del _functools._lru_cache_wrapper
    os.system = os.popen = refusing(OSError, PROCESSES)
    path = sys.modules["__main__"].__file__ = f"{HOME}/{SCRIPT}"
    with open(path, "rb") as script:  # noqa: PTH123 (pathlib would slow every start)
        return _opening.parts(script.read(), path)


def in_library(path):
    return f"{os.path.normpath(path)}/".startswith("/lib/")


def ask(prompt="", /):
    """input() is hermit.ask, which is packed wherever the card asks."""
    if not os.path.isdir(f"{HOME}/hermit"):  # noqa: PTH112 (pathlib would slow every start)
        print(f"hermit: {QUESTIONS}", file=sys.stderr)  # the script may catch the error, and end quietly
        raise EOFError(QUESTIONS)
    return __import__("hermit").ask(prompt)


def report(kind, error, trace):
    import _report

    sys.stderr.write(_report.describe(error, HOME))
