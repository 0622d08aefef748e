"""Compiled modules and started memory, on disk."""

from pathlib import Path

from wearer.native.cache_folder import CacheFolder

MAX_BYTES = {".compiled": 512 << 20, ".started": 1 << 30}  # by the ending of an entry's name


def read(name: str) -> bytes | None:
    return CacheFolder().read(name)


def write(name: str, content: bytes | bytearray) -> None:
    folder, ending = CacheFolder(), Path(name).suffix
    folder.write(name, content)
    folder.trim(MAX_BYTES[ending], ending)
