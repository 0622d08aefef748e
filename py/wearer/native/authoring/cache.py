"""What packing keeps on disk to be quick next time."""

import hashlib

from wearer.native.cache_folder import CacheFolder

MAX_BYTES = 512 << 20


class Cache:
    def __init__(self) -> None:
        self._folder = CacheFolder("packing")
        self._has_grown = False

    def get(self, kind: str, key: str) -> bytes | None:
        return self._folder.read(_name(kind, key))

    def put(self, kind: str, key: str, content: bytes) -> None:
        self._has_grown = True
        self._folder.write(_name(kind, key), content)

    def close(self) -> None:
        if self._has_grown:
            self._folder.trim(MAX_BYTES)


def _name(kind: str, key: str) -> str:
    return f"{hashlib.sha256(key.encode(errors='surrogatepass')).hexdigest()}.{kind}"
