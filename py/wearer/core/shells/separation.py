"""A module's code apart from its data and its imports' names.

Hermits in Python differ only in those, so they share a compilation.
"""

from typing import NamedTuple

from wearer.core.shells import wasm
from wearer.core.shells.doctrine.image import USUAL_HEADER, leb
from wearer.core.shells.layout import read_layout
from wearer.errors import Refused

_PAGE = 1 << 16
# Writing the many thousands that Go leaves would take longer than it saves.
_MAX_SEGMENTS = 1000
_EMPTY_SEGMENT = b"\0\x41\0\x0b\0"


class Separated(NamedTuple):
    """Instantiate `code`, grow its memory by `pages` and write `segments`, and you have the original."""

    code: bytes
    pages: int = 0
    segments: tuple[tuple[int, bytes], ...] = ()
    imports: tuple[tuple[str, str], ...] = ()  # if any, `code` calls these "0", "1" and so on, in module ""


def separate(module: bytes) -> Separated:
    """A module that is unusual in any way stays whole, for the engine to judge."""
    try:
        return _separate(module) or Separated(module)
    except Refused:
        return Separated(module)


def _separate(module: bytes) -> Separated | None:
    layout, found = read_layout(module), {section.id: section for section in wasm.sections(module)}
    # A start function would run before the data is written.
    if wasm.START in found or not {wasm.IMPORT, wasm.MEMORY, wasm.DATA} <= found.keys():
        return None
    (memory, limits), data = layout.sized[wasm.MEMORY], found[wasm.DATA]
    imports = found[wasm.IMPORT]
    if len(limits) != 1 or not imports.start < memory.start < data.start:
        return None
    if any(each.kind != "function" for each in layout.imports):
        return None
    _, least, most = limits[0]
    if most is None or least > most or module[memory.body : memory.end] != _limits(least, most):
        return None
    reader, segments = wasm.Reader(module, data.body, data.end), []
    for _ in reader.items(_MAX_SEGMENTS, "data segments"):
        if not (header := USUAL_HEADER.match(module, reader.at, reader.end)):
            return None
        reader.at = header.end()
        address, content = leb(header[1]), reader.take(leb(header[2]))
        if address + len(content) > min(least * _PAGE, 1 << 31):
            return None
        segments.append((address, content))
    if reader.at != reader.end:
        return None
    code = [
        module[: imports.start],
        _section(wasm.IMPORT, _numbered(wasm.Reader(module, imports.body, imports.end))),
        module[imports.end : memory.start],
        _section(wasm.MEMORY, _limits(0, most)),
        module[memory.end : data.start],
        # Code may name a segment by its number, so each leaves an empty one in its place.
        _section(wasm.DATA, wasm.encode_unsigned(len(segments)) + _EMPTY_SEGMENT * len(segments)),
        module[data.end :],
    ]
    return Separated(b"".join(code), least, tuple(segments), tuple(each[:2] for each in layout.imports))


def _numbered(imports: wasm.Reader) -> bytes:
    parts = [wasm.encode_unsigned(count := imports.unsigned())]
    for number in range(count):
        name = str(number).encode()
        _, _, kind, signature = imports.name(), imports.name(), imports.take(1), imports.unsigned()
        parts += [bytes([0, len(name)]), name, kind, wasm.encode_unsigned(signature)]
    return b"".join([*parts, imports.take(imports.end - imports.at)])


def _limits(least: int, most: int) -> bytes:
    return b"\x01\x01" + wasm.encode_unsigned(least) + wasm.encode_unsigned(most)


def _section(section_id: int, body: bytes) -> bytes:
    return bytes([section_id]) + wasm.encode_unsigned(len(body)) + body
