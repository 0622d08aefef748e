"""A batch's rows as cases, and the author's own function for judging them."""

import contextlib
import inspect
import re
import runpy
import sys
import traceback
from base64 import b64decode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wearer.batches.tasks import Task
from wearer.core.evaluations import Outcome, words
from wearer.core.runs.handover import handed_back
from wearer.core.runs.values import is_blank
from wearer.core.shapes.records import End
from wearer.core.text import listed
from wearer.errors import Code, Refused, quoted

EXPECTED = "expected"
_OFFERED = ("case", "data", "files")


class Case(NamedTuple):
    number: int
    task: Task
    expected: str

    @property
    def about(self) -> str:
        """Its task and inputs in words, with each document's name in place of its text."""
        entry = self.task.entry
        task = entry.columns["file"] if isinstance(entry.content, Path) else entry.content
        inputs = (entry.inputs or {}).items()
        return ", ".join(filter(None, [task, *(f"{k}: {_shown(v)}" for k, v in inputs if not is_blank(v))]))


def _shown(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_shown, value))
    return value.name if isinstance(value, Path) else str(value)


def read_cases(rows: Sequence[Task], has_check: bool) -> list[Case]:
    """Raises Refused."""
    header = next((name for name in rows[0].columns if name.strip().casefold() == EXPECTED), "")
    cells = (row.columns[header] if header else None for row in rows)
    texts = ("" if cell is None else str(cell) for cell in cells)
    cases = [Case(n, row, text) for n, (row, text) in enumerate(zip(rows, texts, strict=True), 1)]
    if not has_check and (blank := [case.number for case in cases if not words(case.expected)]):
        lack = f"`expected` is blank in case {listed(blank)}" if header else "There is no column `expected`"
        raise _bad(
            f"{lack}. Give the text that a right answer holds, or judge with --check. Nothing was run."
        )
    return cases


def require_distinct(cases: Sequence[Case]) -> None:
    seen: dict[tuple[str, ...], int] = {}
    for case in cases:
        first = seen.setdefault((case.task.key.rpartition("-")[0], *words(case.expected)), case.number)
        if first != case.number:
            raise _bad(
                f"Case {case.number:,} repeats case {first:,}, and a file for others counts each case once. "
                "Remove it, or leave --out off. Nothing was run."
            )


class Check:
    """A file that defines `check(output, expected)`. It is the author's own, so it is not sealed."""

    def __init__(self, path: Path) -> None:
        """Raises Refused, so that nothing is paid for that could not be judged."""
        self._path = path
        if not path.is_file():
            raise _bad(f"There is no file {quoted(path)}. Check --check.")
        try:
            with self._running():
                self._function = runpy.run_path(str(path)).get("check")
        except (Exception, SystemExit) as error:
            raise _bad(f"The check cannot be loaded: {self._told(error)}. Mend it.") from None
        try:
            signature = inspect.signature(self._function)  # type: ignore[arg-type]
            self._wanted = [name for name in list(signature.parameters)[2:] if name in _OFFERED]
            signature.bind("", "", **dict.fromkeys(self._wanted))
        except (TypeError, ValueError):
            raise _bad(
                f"{quoted(path.name)} must define check(output, expected), which may also take "
                f"{listed(_OFFERED)}, and returns True or False."
            ) from None

    def __call__(self, case: Case, end: End) -> tuple[Outcome, str]:
        """With the reason, if it gives one. A fault in the check says nothing about the answer."""
        assert self._function
        handed = handed_back(end["stderr"])
        files = {file["name"]: b64decode(file["base64"]) for file in handed["files"]}
        offered = {"case": dict(case.task.columns), "data": handed["data"], "files": files}
        try:
            with self._running():
                more = {name: offered[name] for name in self._wanted}
                verdict = self._function(end["stdout"].strip(), case.expected, **more)
            if verdict is None:
                return "failed", "The check returned None."
            # Any other value may be true by accident, as a text that says what is wrong would be.
            if isinstance(verdict, re.Match) or verdict in (True, False):
                return "passed" if verdict else "failed", ""
        except AssertionError as error:
            return "failed", f"The check says: {self._told(error)}."
        except (Exception, SystemExit) as error:
            return (
                "not_run",
                f"The check broke: {self._told(error)}. Mend it, and the answer is judged again.",
            )
        return "not_run", f"The check returned {quoted(repr(verdict))}. Make it return True or False."

    @contextlib.contextmanager
    def _running(self) -> Iterator[None]:
        """It may import the files beside it, and what it prints stays out of the report."""
        sys.path.insert(0, folder := str(self._path.resolve().parent))
        try:
            with contextlib.redirect_stdout(sys.stderr):
                yield
        finally:
            sys.path.remove(folder)

    def _told(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
        words = quoted(f"{type(error).__name__}: {error}".removesuffix(": "), 300)
        return f"{words} at line {lines[-1]} of {self._path.name}" if lines else words


def _bad(message: str) -> Refused:
    return Refused(Code.BAD_EVALUATION, message)
