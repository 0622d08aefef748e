"""Compiled modules on disk. They are machine code, so only a whole entry in a private folder is used."""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

import wasmtime

from wearer.native.places import compiled_folder

MAX_BYTES = 512 << 20
MIN_MODULE = 64 << 10  # anything smaller compiles at once
_ENDING = ".compiled"
_CHECK = 32


def compile_once(engine: wasmtime.Engine, module: bytes) -> wasmtime.Module:
    """Without a usable folder, it just compiles each time."""
    folder = _private_folder() if len(module) >= MIN_MODULE else None
    if folder is None:
        return wasmtime.Module(engine, module)
    path = folder / f"{hashlib.sha256(module).hexdigest()}{_ENDING}"
    # wasmtime itself refuses what another version or processor compiled.
    with contextlib.suppress(OSError, wasmtime.WasmtimeError):
        with path.open("rb") as file:
            check, code = file.read(_CHECK), file.read()
        if check == _check(path, code):
            os.utime(path)
            return wasmtime.Module.deserialize(engine, code)
    compiled = wasmtime.Module(engine, module)
    with contextlib.suppress(OSError):
        _write(path, compiled.serialize())
        _trim(folder)
    return compiled


def _private_folder() -> Path | None:
    folder = compiled_folder()
    try:
        with contextlib.suppress(FileExistsError):
            folder.parent.mkdir(0o700, parents=True)
        folder.mkdir(0o700, exist_ok=True)
        status = folder.stat()
    except OSError:
        return None
    return None if os.name == "posix" and (status.st_uid != os.getuid() or status.st_mode & 0o022) else folder


def _check(path: Path, code: bytes | bytearray) -> bytes:
    """Covers the name too, so that one entry cannot stand in for another."""
    total = hashlib.sha256(path.name.encode())
    total.update(code)
    return total.digest()


def _write(path: Path, code: bytes | bytearray) -> None:
    handle, name = tempfile.mkstemp(_ENDING, dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.writelines([_check(path, code), code])
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _trim(folder: Path) -> None:
    """Removes the entries that were used longest ago."""
    entries = [(path.stat(), path) for path in folder.glob(f"*{_ENDING}")]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        total += status.st_size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)
