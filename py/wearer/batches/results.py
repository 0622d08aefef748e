"""The results file, which is also the batch's memory.

A line is appended as each task ends, so a kill loses none. The file is put in order when it is opened and
when it is closed, by replacing it whole. If anything else changes it in between, nothing more is written.
"""

import hashlib
import json
import os
import secrets
import shutil
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from filelock import FileLock, Timeout

from wearer.batches.lines import new_line, upgraded, with_columns, written
from wearer.batches.tasks import Notify, Task
from wearer.core.ports import Json
from wearer.core.text import counted
from wearer.errors import Code, Refused, quoted
from wearer.native.places import home

_ELSEWHERE = "Nothing was changed. Name another file for the results"
_NOT_A_LINE = (ValueError, LookupError, TypeError, OverflowError, RecursionError)


class Batch(NamedTuple):
    shell: str  # its hash
    terms: str  # as `identity` gives them
    tasks: Sequence[Task]


class Line(NamedTuple):
    """All that is held in memory of a line."""

    offset: int
    status: str
    attempt: int
    finished: bool  # the hermit reached its end, so going on would change nothing
    model: str
    warned: bool

    @classmethod
    def of(cls, line: Json, offset: int) -> "Line":
        mark, status, model = line["batch"], str(line["status"]), sys.intern(line["model"] or "")
        return cls(offset, status, int(mark["attempt"]), mark["finished"], model, bool(line["warnings"]))


class _Stamp(NamedTuple):
    inode: int
    size: int
    modified_ns: int

    @classmethod
    def of(cls, file: os.stat_result) -> "_Stamp":
        return cls(file.st_ino, file.st_size, file.st_mtime_ns)


def set_aside_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.earlier{path.suffix}")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(
            Code.BAD_FILE, f"{quoted(error.filename or path)} cannot be written: {error.strerror}."
        ) from None


@contextmanager
def open_results(path: Path, batch: Batch, notify: Notify) -> Iterator["Results"]:
    """`path` is resolved. Raises Refused."""
    with ExitStack() as stack:
        with _writing(path):
            results = Results(path, _claim(path, stack), batch)
            results.take_up(notify)
        yield results


def _claim(path: Path, stack: ExitStack) -> Path:
    """Locks the file, and gives its note: until it has a line, it cannot say which batch it belongs to."""
    if path.exists() and not path.is_file():
        raise Refused(Code.FOREIGN_RESULTS, f"{quoted(path)} is not a plain file. {_ELSEWHERE}.")
    note = home() / "batches" / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
    home().mkdir(0o700, parents=True, exist_ok=True)
    note.parent.mkdir(0o700, exist_ok=True)
    try:
        stack.enter_context(FileLock(note.with_suffix(".lock"), timeout=0))
    except Timeout:
        raise Refused(
            Code.BATCH_RUNNING, f"Another batch is writing {quoted(path)}. Let it end, or stop it."
        ) from None
    return note


class Results:
    def __init__(self, path: Path, note: Path, batch: Batch) -> None:
        self.id = ""  # the batch's. It lasts as long as the file, wherever that is moved
        self.lines: dict[str, Line] = {}  # by the task's key
        self._path = path
        self._note = note
        self._shell, self._terms, self._tasks = batch
        self._void: list[int] = []  # the offsets of lines that are to be set aside
        self._as_left = _Stamp(0, 0, 0)

    def take_up(self, notify: Notify) -> None:
        noted = self._note.read_text() if self._path.exists() and self._note.exists() else ""
        with self._path.open("a+b") as file:
            self._as_left = _Stamp.of(os.fstat(file.fileno()))
            self._read(file, is_ours=bool(noted))
            keys = {task.key for task in self._tasks}
            gone = [line.offset for key, line in self.lines.items() if key not in keys]
            if gone and len(gone) == len(self.lines):
                raise Refused(
                    Code.FOREIGN_RESULTS,
                    f"{quoted(self._path)} holds results for other tasks, inputs, arguments or data. "
                    f"{_ELSEWHERE}.",
                )
            self._set_aside(file, gone + self._void)
        if gone:
            notify(
                f"The tasks have changed. The results of {counted(len(gone), 'task')} no longer among them "
                f"were moved to {set_aside_path(self._path)}."
            )
        noted_id, _, noted_terms = noted.partition(" ")
        self.id = self.id or (noted_terms in ("", self._terms) and noted_id) or secrets.token_hex(8)
        if not self.lines:
            self._note.write_text(f"{self.id} {self._terms}")
        self.put_in_order()

    def add(self, row: int, result: Json, attempt: int, finished: bool) -> None:
        """Raises Refused."""
        task = self._tasks[row]
        mark = {"id": self.id, "shell": self._shell, "terms": self._terms, "row": row + 1, "key": task.key}
        line = new_line(task, result, {**mark, "attempt": attempt, "finished": finished})
        with _writing(self._path):
            self._require_as_left()
            with self._path.open("ab") as file:
                offset = file.tell()
                file.write(written(line))
                file.flush()
                self._as_left = _Stamp.of(os.fstat(file.fileno()))
            self._note.unlink(missing_ok=True)  # from now on, emptying the file begins a new batch
        self.lines[task.key] = Line.of(line, offset)

    def put_in_order(self) -> None:
        """Each line takes its row's present columns, and keeps any field that was added. Raises Refused."""
        partial, lines = self._path.with_name(f".{self._path.name}.partial"), {}
        with _writing(self._path), ExitStack() as stack:
            self._require_as_left()
            partial.unlink(missing_ok=True)
            stack.callback(partial.unlink, missing_ok=True)
            with self._path.open("rb") as old, partial.open("xb") as new:
                shutil.copymode(self._path, partial)
                for row, task in enumerate(self._tasks, 1):
                    if known := self.lines.get(task.key):
                        line = self._line_at(old, known.offset, task.key)
                        line["batch"]["row"] = row
                        lines[task.key] = known._replace(offset=new.tell())
                        new.write(written(with_columns(task, line)))
                new.flush()
                os.fsync(new.fileno())
            self._require_as_left()
            partial.replace(self._path)
            self.lines, self._as_left = lines, _Stamp.of(self._path.stat())

    def _require_as_left(self) -> None:
        if not self._path.exists() or _Stamp.of(self._path.stat()) != self._as_left:
            raise self._changed()

    def _line_at(self, file: BinaryIO, offset: int, key: str) -> Json:
        """Checked, as a file's clock may be too coarse to show a change."""
        file.seek(offset)
        with suppress(*_NOT_A_LINE):
            if (line := self._parsed(file.readline()))["batch"]["key"] == key:
                return line
        raise self._changed()

    def _changed(self) -> Refused:
        return Refused(
            Code.FOREIGN_RESULTS,
            f"{quoted(self._path)} was moved or changed while the batch ran, so it is left as it is. "
            "If it was moved, put it back before you go on, or the batch begins anew.",
        )

    def _parsed(self, text: bytes) -> Json:
        return upgraded(json.loads(text), self._terms)

    def _read(self, file: BinaryIO, is_ours: bool) -> None:
        """A task's last line holds."""
        file.seek(0)
        end = 0
        for number, text in enumerate(_lines(file), 1):
            offset, end = end, end + len(text)
            try:
                if text.strip():
                    self._admit(self._parsed(text), offset)
            except _NOT_A_LINE as error:
                is_cut = isinstance(error, ValueError) and text.startswith(b"{") and not text.endswith(b"\n")
                if is_cut and (is_ours or self.lines):
                    self._void.append(offset)
                    return
                raise Refused(
                    Code.FOREIGN_RESULTS,
                    f"Line {number:,} of {quoted(self._path)} is not a batch's result. {_ELSEWHERE}"
                    f"{', or remove that line' if self.lines else ''}.",
                ) from None

    def _admit(self, line: Json, offset: int) -> None:
        mark = line["batch"]
        if mark["shell"] != self._shell:
            raise Refused(
                Code.FOREIGN_RESULTS,
                f"{quoted(self._path)} holds the results of another hermit, or another version of this one: "
                f"the shell {quoted(mark['shell'])}. {_ELSEWHERE}, or wear that shell.",
            )
        if mark["terms"] == self._terms:
            self.id = self.id or str(mark["id"])
            self.lines[mark["key"]] = Line.of(line, offset)
        elif line["run"] or mark["finished"]:
            raise Refused(
                Code.FOREIGN_RESULTS,
                f"{quoted(self._path)} holds results for other arguments, data, readings of the data, hosts, "
                f"secrets or leave to pay. {_ELSEWHERE}, or give the earlier ones to go on.",
            )
        else:  # it holds no answer, and the terms may be what was wrong
            self._void.append(offset)

    def _set_aside(self, file: BinaryIO, offsets: list[int]) -> None:
        if offsets:
            with set_aside_path(self._path).open("ab") as earlier:
                shutil.copymode(self._path, earlier.name)
                for offset in offsets:
                    file.seek(offset)
                    earlier.write(file.readline().rstrip() + b"\n")
                earlier.flush()
                os.fsync(earlier.fileno())


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """Only the start of one that cannot be ours, as a file of another kind may be huge and have no lines."""
    while text := file.readline(1 << 16):
        may_be_ours = text.removeprefix(BOM_UTF8).lstrip()[:1] in b"{"
        yield text + file.readline() if may_be_ours and not text.endswith(b"\n") else text
