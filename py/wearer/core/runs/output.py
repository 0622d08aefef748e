"""A run's stdout and stderr. A replay writes them again from the start, and only what is new is passed on."""

import codecs
from collections.abc import Callable

from wearer.core.policy.budget import Budget
from wearer.core.runs.handover import Handover
from wearer.core.shapes.events import Listener, Stream, unheard

_Decoder = codecs.getincrementaldecoder("utf-8")


class _Stream:
    def __init__(self) -> None:
        self.decoder = _Decoder("replace")
        self.pieces: list[str] = []
        self.seen = 0  # bytes passed on
        self.position = 0  # bytes written in this attempt


class Output:
    def __init__(
        self, budget: Budget, pass_on: Callable[[Stream, str], None], emit: Listener = unheard
    ) -> None:
        self.handover = Handover(emit)
        self._budget = budget
        self._room = int(budget.output_mb * (1 << 20))
        self._pass_on = pass_on
        self._streams: dict[Stream, _Stream] = {"stdout": _Stream(), "stderr": _Stream()}

    @property
    def printed(self) -> int:
        """The bytes of stdout that this attempt has written."""
        return self._streams["stdout"].position

    def rewind(self) -> None:
        for stream in self._streams.values():
            stream.position = 0

    def write(self, name: Stream, data: bytes) -> None:
        stream = self._streams[name]
        new = data[stream.seen - stream.position :]
        stream.position += len(data)
        if not new:
            return
        kept = new[: self._room]
        self._room -= len(kept)
        stream.seen = stream.position
        self._add(name, stream.decoder.decode(kept))
        if len(kept) < len(new):
            raise self._budget.out_of_output()

    def room_for_text(self) -> int:
        """In stdout. Zero while a replay catches up, or in the middle of a character."""
        stream = self._streams["stdout"]
        return self._room if stream.position == stream.seen and not stream.decoder.getstate()[0] else 0

    def add_shown(self, text: str) -> None:
        """Text for stdout that fitted that room, and has been passed on already."""
        stream, size = self._streams["stdout"], len(text.encode())
        self._room -= size
        stream.seen = stream.position = stream.seen + size
        stream.pieces.append(text)

    def finish(self) -> None:
        for name, stream in self._streams.items():
            self._add(name, stream.decoder.decode(b"", final=True), final=True)

    def text(self, name: Stream) -> str:
        """With its marked lines."""
        return "".join(self._streams[name].pieces)

    def _add(self, name: Stream, text: str, final: bool = False) -> None:
        self._streams[name].pieces.append(text)
        if shown := self.handover.take(text, final) if name == "stderr" else text:
            self._pass_on(name, shown)
