"""A module's data segments, laid out as its code will see them."""

import re

from wearer.core.shells.wasm import DATA, Reader, malformed, sections

MAX_SEGMENTS = 100_000  # what engines accept
MAX_PADDING = 32 << 20
# Go writes tens of thousands of segments, and one match is far quicker than a Reader.
USUAL_HEADER = re.compile(rb"\0\x41([\x80-\xff]{0,4}[\0-\x3f])\x0b([\x80-\xff]{0,4}[\0-\x7f])")


def leb(encoded: bytes) -> int:
    value = 0
    for byte in encoded[::-1]:
        value = value << 7 | byte & 0x7F
    return value


def image(module: bytes) -> bytes:
    """Initial memory. Segments that are passive, overlapping or far away follow it, so none is lost."""
    placed: list[tuple[int, bytes]] = []
    for section in sections(module):
        if section.id == DATA:
            reader = Reader(module, section.body, section.end)
            count = reader.items(MAX_SEGMENTS - len(placed), "data segments")
            placed += [_segment(reader) for _ in count]
    memory, strays = bytearray(), []
    for address, data in sorted(placed, key=lambda segment: segment[0]):
        if len(memory) <= address <= len(module) + MAX_PADDING:
            memory += bytes(address - len(memory)) + data
        else:
            strays.append(data)
    # The zeros at the end stand for any that the linker left out.
    return b"\0".join([memory, *strays, bytes(16)])


def _segment(reader: Reader) -> tuple[int, bytes]:
    if header := USUAL_HEADER.match(reader.data, reader.at, reader.end):
        reader.at = header.end()
        return leb(header[1]), reader.take(leb(header[2]))
    kind = reader.unsigned()
    if kind > 2:
        raise malformed("a data segment is of an unknown kind")
    if kind == 2:
        reader.unsigned()
    return -1 if kind == 1 else _address(reader), reader.take(reader.unsigned())


def _address(reader: Reader) -> int:
    """The value of a constant expression, or -1 if it is more than one number."""
    address = -1
    for step in range(8):
        opcode = reader.byte()
        if opcode == 0x0B:
            return address
        operand = reader.unsigned() if opcode in b"\x23\x41\x42" else -1
        address = operand if step == 0 and opcode != 0x23 else -1
    raise malformed("a data segment's address is too involved")
