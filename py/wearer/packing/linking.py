"""Joins the runtime and an author's files into a shell, and takes one apart. See docs/runtime.md."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from wearer.core.shells import wasm
from wearer.core.shells.wasm import Reader, encode_unsigned
from wearer.errors import Refused, WrongCall, quoted
from wearer.packing.runtime import Index, Runtime

# In the order of their bits in the archive, which main.c reads.
CAPABILITIES = ("infer", "http_get", "query")
_LIBRARY, _HOME = "lib/", "hermit/"
_PAGE = 65536
_MOST_SEGMENTS = 16
_MALFORMED = (Refused, WrongCall, ValueError, struct.error)
_HEAD = struct.Struct("<II")  # capabilities, number of files
_ENTRY = struct.Struct("<IIII")  # offset and size of the name, then of the content
_ACTIVE_AT_CONSTANT, _END = b"\x00\x41", b"\x0b"


class Unlinked(NamedTuple):
    stdlib: list[str]
    files: dict[str, bytes]
    capabilities: list[str]


def link(
    runtime: Runtime, stdlib: Iterable[str], files: Mapping[str, bytes], capabilities: Sequence[str]
) -> bytes:
    """The same input, in any order, gives the same bytes. What `stdlib` imports is packed with it."""
    modules = set(stdlib)
    if unknown := (modules - runtime.modules.keys()) | (set(capabilities) - set(CAPABILITIES)):
        raise WrongCall(f"The Python runtime has no module or capability {quoted(min(unknown))}.")
    _check_paths(files)
    archive = _write_archive(runtime.bytecode(modules), files, capabilities)
    return _with_archive(empty_shell(runtime.interpreter_for(modules), capabilities), archive)


def unlink(runtime: Runtime, shell: bytes) -> Unlinked | None:
    """What to give link() for exactly these bytes, or None if nothing would give them."""
    with suppress(*_MALFORMED):
        # Read loosely: linking again is the whole check.
        library, files, capabilities = _read_archive(_appended(shell))
        found = Unlinked(runtime.modules_at(library), files, capabilities)
        if link(runtime, *found) == shell:
            return found
    return None


def recognise(runtime: Runtime, shell: bytes) -> tuple[Index, dict[str, bytes]] | None:
    """The runtime, of this release or an earlier one, and the files that give exactly these bytes."""
    if found := unlink(runtime, shell):
        return runtime, found.files
    with suppress(*_MALFORMED):
        library, files, capabilities = _read_archive(_appended(shell))
        _check_paths(files)
        empty = _with_archive(shell, b"")
        if _with_archive(empty, _write_archive(library, files, capabilities)) == shell:
            makers = (each for each in runtime.earlier if each.made(empty, capabilities, library))
            return next(((each, files) for each in makers), None)
    return None


def empty_shell(interpreter: bytes, capabilities: Sequence[str]) -> bytes:
    """A shell whose archive has no bytes yet."""
    imports, data = _section(interpreter, wasm.IMPORT), _section(interpreter, wasm.DATA)
    count = encode_unsigned(data.unsigned() + 1)
    segment = _segment_at(_memory_bytes(interpreter)) + _sized(b"")
    bodies = {wasm.IMPORT: _only(capabilities, _rest(imports)), wasm.DATA: count + _rest(data) + segment}
    return _with_sections(interpreter, bodies)


def _with_archive(shell: bytes, archive: bytes) -> bytes:
    start = _section(shell, wasm.DATA).at
    address, segment = _last_segment(shell)
    memory = b"\x01\x00" + encode_unsigned((address + len(archive) + _PAGE - 1) // _PAGE)
    return _with_sections(
        shell, {wasm.MEMORY: memory, wasm.DATA: shell[start : segment.at] + _sized(archive)}
    )


def _with_sections(module: bytes, bodies: dict[int, bytes]) -> bytes:
    """Each body is used once, so that repeating a section cannot multiply the size."""
    parts = [wasm.HEADER]
    for section in wasm.sections(module):
        body = bodies.pop(section.id, None) or module[section.body : section.end]
        parts += [bytes([section.id]), _sized(body)]
    return b"".join(parts)


def _check_paths(files: Mapping[str, bytes]) -> None:
    """Each file must have one name, under which the guest finds that file and nothing else."""
    for path in files:
        parts = path.split("/")
        if "\0" in path or not {"", ".", ".."}.isdisjoint(parts) or len(path.encode()) > 1024:
            raise WrongCall(f"{quoted(path)} cannot be packed. Use a short relative path, like data/a.txt.")
        if any("/".join(parts[:n]) in files for n in range(1, len(parts))):
            raise WrongCall(f"{quoted(path)} is in a folder that is also a file. Rename one of them.")


def _only(capabilities: Sequence[str], imports: bytes) -> bytes:
    """An undeclared import gives its slot to a WASI function of the same type, which is never called.

    Removing the slot would renumber every function, in megabytes of code.
    """
    for name in CAPABILITIES:
        if name not in capabilities:
            filler = _sized(b"wasi_snapshot_preview1") + _sized(b"random_get")
            imports = imports.replace(_sized(b"env") + _sized(name.encode()), filler)
    return imports


def _write_archive(
    library: Mapping[str, bytes], files: Mapping[str, bytes], capabilities: Sequence[str]
) -> bytes:
    tree = {_LIBRARY + path: content for path, content in library.items()}
    tree |= {_HOME + path: content for path, content in files.items()}
    bits = sum(1 << n for n, name in enumerate(CAPABILITIES) if name in capabilities)
    table, blobs = [_HEAD.pack(bits, len(tree))], []
    at = _HEAD.size + _ENTRY.size * len(tree)
    for name, content in sorted((path.encode(), content) for path, content in tree.items()):
        table.append(_ENTRY.pack(at, len(name), at + len(name), len(content)))
        blobs += [name, content]
        at += len(name) + len(content)
    return b"".join(table + blobs)


def _read_archive(archive: bytes) -> tuple[dict[str, bytes], dict[str, bytes], list[str]]:
    bits, count = _HEAD.unpack_from(archive)
    # In order, not by offset, so that entries that overlap cannot multiply the size.
    reader = Reader(archive, _HEAD.size)
    tree = {}
    for _, name_size, _, size in _ENTRY.iter_unpack(reader.take(count * _ENTRY.size)):
        name = reader.take(name_size).decode()
        tree[name] = reader.take(size)
    capabilities = [name for n, name in enumerate(CAPABILITIES) if bits >> n & 1]
    return _below(_LIBRARY, tree), _below(_HOME, tree), capabilities


def _appended(shell: bytes) -> bytes:
    _, segment = _last_segment(shell)
    return segment.take(segment.unsigned())


def _last_segment(shell: bytes) -> tuple[int, Reader]:
    """Its address, and a reader at its size."""
    reader = _section(shell, wasm.DATA)
    for left in reversed(reader.items(_MOST_SEGMENTS, "data segments")):
        reader.skip(len(_ACTIVE_AT_CONSTANT))
        address = reader.unsigned()
        reader.skip(len(_END))
        if not left:
            return address, reader
        reader.skip(reader.unsigned())
    raise ValueError("no data")


def _rest(reader: Reader) -> bytes:
    return reader.take(reader.end - reader.at)


def _section(module: bytes, wanted: int) -> Reader:
    for section in wasm.sections(module):
        if section.id == wanted:
            return Reader(module, section.body, section.end)
    raise ValueError("no such section")


def _memory_bytes(interpreter: bytes) -> int:
    reader = _section(interpreter, wasm.MEMORY)
    reader.skip(2)  # one memory, with no maximum
    return reader.unsigned() * _PAGE


def _segment_at(address: int) -> bytes:
    # The constant is signed. At the full width of five bytes, its sign bit is clear.
    groups = [address >> shift & 0x7F | 0x80 for shift in range(0, 28, 7)]
    return _ACTIVE_AT_CONSTANT + bytes([*groups, address >> 28]) + _END


def _below(folder: str, tree: Mapping[str, bytes]) -> dict[str, bytes]:
    return {path.removeprefix(folder): content for path, content in tree.items() if path.startswith(folder)}


def _sized(content: bytes) -> bytes:
    return encode_unsigned(len(content)) + content
