"""Just enough of the WebAssembly binary format to walk its sections. The engine validates the rest."""

from collections.abc import Iterator
from typing import NamedTuple

from wearer.core.shells.not_wasm import instead_of_wasm
from wearer.errors import Code, Refused

HEADER = b"\0asm\x01\0\0\0"
CUSTOM, TYPE, IMPORT, FUNCTION, TABLE, MEMORY, GLOBAL, EXPORT, START, ELEMENT, CODE, DATA = range(12)
MAX_SECTIONS = 1000
_LAST_BYTES = bytes(range(128))
_CUT = "it ends in the middle of a section, so it was probably cut short"


def malformed(why: str) -> Refused:
    return Refused(
        Code.BAD_SHELL,
        f"This is not a valid WebAssembly module: {why}. Download it again, "
        "or ask its publisher for a new build.",
    )


class Reader:
    """A cursor over part of a module. Reading past the end is a refusal, never an IndexError."""

    def __init__(self, data: bytes, at: int = 0, end: int | None = None) -> None:
        self.data = data
        self.at = at
        self.end = len(data) if end is None else end

    def skip(self, count: int) -> int:
        """Moves on by `count` bytes and returns where they began."""
        start = self.at
        if start + count > self.end:
            raise malformed(_CUT)
        self.at += count
        return start

    def byte(self) -> int:
        return self.data[self.skip(1)]

    def take(self, count: int) -> bytes:
        return self.data[self.skip(count) : self.at]

    def unsigned(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.byte()
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise malformed("a number in it is too long")

    def skip_numbers(self, count: int) -> None:
        """In strides, as a big shell has very many. A number ends in its one byte below 128."""
        while count:
            count = len(self.take(count).translate(None, _LAST_BYTES))

    def name(self) -> str:
        return self.take(self.unsigned()).decode(errors="replace")

    def items(self, limit: int, what: str) -> range:
        count = self.unsigned()
        if count > limit:
            raise malformed(f"it has {count:,} {what}, and the limit is {limit:,}")
        return range(count)


class Section(NamedTuple):
    id: int
    start: int  # of the id byte
    body: int
    end: int


def sections(module: bytes) -> Iterator[Section]:
    if other := instead_of_wasm(module):
        raise Refused(Code.BAD_SHELL, other)
    if len(module) < len(HEADER):
        raise malformed(_CUT)
    if module[:8] != HEADER:
        raise malformed("it is a component or a later version, and hermits are WASI preview 1 modules")
    reader = Reader(module, len(HEADER))
    for _ in range(MAX_SECTIONS):
        if reader.at == reader.end:
            return
        start, section_id = reader.at, reader.byte()
        yield Section(section_id, start, reader.skip(reader.unsigned()), reader.at)
    raise malformed(f"it has more than {MAX_SECTIONS} sections")


def encode_unsigned(value: int) -> bytes:
    encoded = bytearray()
    while value >= 0x80:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*encoded, value])
