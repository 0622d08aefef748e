"""Joins the runtime and an author's files into a shell, and takes one apart. See docs/runtime.md."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from wearer.core.shells import wasm
from wearer.core.shells.wasm import Reader, encode_unsigned
from wearer.errors import Refused, WrongCall, quoted
from wearer.packing.runtime import Runtime

# In the order of their bits in the archive, which main.c reads.
CAPABILITIES = ("infer", "http_get", "query")
_LIBRARY, _HOME = "lib/", "hermit/"
_PAGE = 65536
_MOST_SEGMENTS = 16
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
    tree = {_LIBRARY + path: content for path, content in runtime.bytecode(modules).items()}
    tree |= {_HOME + path: content for path, content in files.items()}
    archive = _write_archive(tree, capabilities)

    module = runtime.interpreter_for(modules)
    address = _memory_bytes(module)
    parts = [wasm.HEADER]
    for section in wasm.sections(module):
        body = module[section.body : section.end]
        if section.id == wasm.IMPORT:
            body = _only(capabilities, body)
        elif section.id == wasm.MEMORY:
            body = b"\x01\x00" + encode_unsigned((address + len(archive) + _PAGE - 1) // _PAGE)
        elif section.id == wasm.DATA:
            reader = Reader(body)
            count = encode_unsigned(reader.unsigned() + 1)
            body = b"".join([count, body[reader.at :], _segment_at(address), _sized(archive)])
        parts += [bytes([section.id]), _sized(body)]
    return b"".join(parts)


def unlink(runtime: Runtime, shell: bytes) -> Unlinked | None:
    """What to give link() for exactly these bytes, or None if nothing would give them."""
    try:
        # Read loosely: linking again is the whole check.
        tree, capabilities = _read_archive(_appended(shell))
        found = Unlinked(runtime.modules_at(_below(_LIBRARY, tree)), _below(_HOME, tree), capabilities)
        return found if link(runtime, *found) == shell else None
    except (Refused, WrongCall, ValueError, struct.error):
        return None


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


def _write_archive(tree: Mapping[str, bytes], capabilities: Sequence[str]) -> bytes:
    bits = sum(1 << n for n, name in enumerate(CAPABILITIES) if name in capabilities)
    table, blobs = [_HEAD.pack(bits, len(tree))], []
    at = _HEAD.size + _ENTRY.size * len(tree)
    for name, content in sorted((path.encode(), content) for path, content in tree.items()):
        table.append(_ENTRY.pack(at, len(name), at + len(name), len(content)))
        blobs += [name, content]
        at += len(name) + len(content)
    return b"".join(table + blobs)


def _read_archive(archive: bytes) -> tuple[dict[str, bytes], list[str]]:
    bits, count = _HEAD.unpack_from(archive)
    # In order, not by offset, so that entries that overlap cannot multiply the size.
    reader = Reader(archive, _HEAD.size)
    tree = {}
    for _, name_size, _, size in _ENTRY.iter_unpack(reader.take(count * _ENTRY.size)):
        name = reader.take(name_size).decode()
        tree[name] = reader.take(size)
    return tree, [name for n, name in enumerate(CAPABILITIES) if bits >> n & 1]


def _appended(shell: bytes) -> bytes:
    """The content of the last data segment."""
    reader, content = _section(shell, wasm.DATA), b""
    for _ in reader.items(_MOST_SEGMENTS, "data segments"):
        reader.skip(len(_ACTIVE_AT_CONSTANT))
        reader.unsigned()
        reader.skip(len(_END))
        content = reader.take(reader.unsigned())
    return content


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
