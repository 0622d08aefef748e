"""A brain that is the wearer's own Python file. Each host runs it apart: in a process, or in a worker."""

import inspect
import linecache
import os
import re
import sys
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import TypedDict

from packaging.markers import default_environment

from wearer.packing.problems import ScriptError
from wearer.packing.script import read_dependencies
from wearer.packing.source import source_text

_MODULE = "wearer_brain"  # not __main__, so that the file's own demonstration does not run
_SIGNATURE = "`def brain(prompt: str) -> str:`"
_LONG_WORD = re.compile(r"[\w-]{20,}", re.A)
_MOST_SHOWN = 250


class Fault(TypedDict):
    failure: str
    line: int  # 0 where the whole file is at fault
    code: str  # that line's text, which is for the wearer's eyes and is not stored


class OwnPython:
    """`advise` gives a host's next step for an exception, or nothing."""

    def __init__(self, content: str | bytes, path: str, advise: Callable[[BaseException], str]) -> None:
        self._content = content
        self._path = path
        self._name = os.path.basename(path)  # noqa: PTH119
        self._advise = advise
        self._source = ""
        self._function: Callable[[str], object]

    def dependencies(self) -> tuple[str, ...]:
        """Those of its PEP 723 block that apply to this Python."""
        self._source = source_text(self._content, self._name)
        markers = {name: str(value) for name, value in default_environment().items()}
        return read_dependencies(self._source, self._name, markers)

    def load(self) -> None:
        """Runs the file. It follows `dependencies`, once the host has seen to them."""
        linecache.cache[self._path] = (0, None, self._source.splitlines(keepends=True), self._path)
        module = sys.modules[_MODULE] = ModuleType(_MODULE)
        module.__file__ = self._path
        exec(compile(self._source, self._path, "exec", dont_inherit=True), vars(module))
        function = vars(module).get("brain")
        if not callable(function):
            raise ScriptError(self._name, 0, f"It has no function `brain`. Add {_SIGNATURE} to it.")
        self._function = function
        if inspect.iscoroutinefunction(function):
            raise self._misfit(f"`brain` is async. Make it a plain {_SIGNATURE}")
        try:
            inspect.signature(function).bind("")
        except TypeError:
            raise self._misfit(f"`brain` must take the prompt alone. Make it {_SIGNATURE}") from None

    def answer(self, prompt: str) -> str:
        text = self._function(prompt)
        if not isinstance(text, str):
            got = "None" if text is None else type(text).__name__
            raise self._misfit(f"`brain` returned {got}, and not a str. Return the text of the reply.")
        return text

    def fault(self, error: BaseException) -> Fault:
        """What went wrong, at the last line of the wearer's own that it passed through."""
        if isinstance(error, ScriptError):
            line, reason = error.line, error.reason
        elif isinstance(error, SyntaxError) and error.filename == self._path:
            line, reason = error.lineno or 0, f"{type(error).__name__}: {error.msg}. Correct that line."
        else:
            frames = traceback.walk_tb(error.__traceback__)
            line = [0, *(n for frame, n in frames if frame.f_code.co_filename == self._path)][-1]
            said = self._without_keys(" ".join(str(error).split()))[:_MOST_SHOWN]
            reason = ": ".join(filter(None, [type(error).__name__, said]))
            if advice := self._advise(error):
                reason = f"{reason.rstrip('.')}. {advice}"
        code = "".join(self._source.split("\n")[line - 1 : line]).strip() if line else ""
        return {
            "failure": self._without_keys(ScriptError(self._name, line, reason).message),
            "line": line,
            "code": self._without_keys(code)[:_MOST_SHOWN],
        }

    def _misfit(self, reason: str) -> ScriptError:
        code = getattr(self._function, "__code__", None)
        line = code.co_firstlineno if code and code.co_filename == self._path else 0
        return ScriptError(self._name, line, reason)

    def _without_keys(self, text: str) -> str:
        """An exception may quote a URL or a header, and its words are stored and shown to calling agents."""
        known = "\n".join([self._source, *os.environ.values()])

        def hidden(word: re.Match[str]) -> str:
            return "[hidden]" if word[0] in known and re.search(r"\d", word[0]) else word[0]

        return _LONG_WORD.sub(hidden, text)
