"""What a hermit hands back through its stderr: files, data and progress, and the text that is left."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

from wearer.core.runs.files import plain_name, saved_file
from wearer.core.runs.marks import Mark, Marks, question_in
from wearer.core.shapes.events import Listener, unheard
from wearer.core.shapes.forms import HandedBack, SavedFile
from wearer.core.text import encode
from wearer.errors import quoted

MAX_FILES = 1000
_LONGEST_PROGRESS = 300
_TOO_MANY = f"wearer: A hermit may hand back {MAX_FILES:,} files, so its further files were left out.\n"


class Handover:
    def __init__(self, emit: Listener = unheard) -> None:
        self.data: Any = None
        self.has_asked = False
        self._emit = emit
        self._marks = Marks()
        self._text: list[str] = []
        self._names: dict[str, str] = {}  # ours, by the hermit's
        self._files: dict[str, SavedFile] = {}  # by folded name, as some disks ignore case
        self._copies: dict[str, Iterator[int]] = defaultdict(lambda: count(1))  # so none is tried twice
        self._is_full = False

    def take(self, text: str, final: bool = False) -> str:
        """Gives what is to be shown as error output, which includes any mark that cannot be read."""
        shown = [piece if isinstance(piece, str) else self._read(piece) for piece in self._marks.feed(text)]
        self._text.append("".join([*shown, self._marks.rest() if final else ""]))
        return self._text[-1]

    def to_json(self) -> HandedBack:
        return {"stderr": "".join(self._text), "files": list(self._files.values()), "data": self.data}

    def _read(self, mark: Mark) -> str:
        try:
            match mark.kind, mark.value():
                case "ask", _:
                    question_in(mark)
                    self.has_asked = True
                case "progress", {"text": str(text)}:
                    self._emit({"type": "progress", "text": quoted(text, _LONGEST_PROGRESS)[1:-1]})
                case "file", {"name": str(name), "text": str(text)}:
                    return self._save(name, encode(text))
                case "file", {"name": str(name), "base64": str(text)}:
                    return self._save(name, base64.b64decode(text, validate=True))
                case "data", value:
                    self.data = value
                case _:
                    return mark.line
        except ValueError:
            return mark.line
        return ""

    def _save(self, name: str, data: bytes) -> str:
        """Gives any words about it."""
        if name not in self._names:
            if len(self._names) == MAX_FILES:
                was_full, self._is_full = self._is_full, True
                return "" if was_full else _TOO_MANY
            first = plain_name(name)
            names = (plain_name(first, copy) for copy in self._copies[first.casefold()])
            self._names[name] = next(each for each in names if each.casefold() not in self._files)
        file = self._files[self._names[name].casefold()] = saved_file(self._names[name], data)
        self._emit({"type": "file", "file": file})
        return ""


def handed_back(stderr: str) -> HandedBack:
    """From stderr as a proof's end has it."""
    handover = Handover()
    handover.take(stderr, final=True)
    return handover.to_json()
