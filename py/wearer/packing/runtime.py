"""The built runtime of Python hermits: two builds of CPython for WASI, and its library as bytecode."""

import gzip
import hashlib
import io
import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any
from zipfile import ZipFile

# In the folder runtime/ beside this file. scripts/runtime/README.md says how each is made.
SMALL, LARGE, LIBRARY, EARLIER = FILES = (
    "python.wasm.gz",
    "python-large.wasm.gz",
    "library.zip",
    "earlier.json",
)
LICENCES = "LICENSES.txt"
MAX_REPLY = 4 << 20  # BUFFER_BYTES in kits/python/runtime/main.c
_BOOT = "_boot"


class Index:
    """What a runtime's library holds. `modules` maps each module to those that it imports."""

    def __init__(self, index: Mapping[str, Any]) -> None:
        self._paths: Mapping[str, str] = index["paths"]
        self.modules: Mapping[str, list[str]] = index["modules"]

    def paths_for(self, modules: Iterable[str]) -> set[str]:
        """The library's files for these modules, for starting up, and for all that those import."""
        needed: set[str] = set()
        pending = [_BOOT, *modules]
        while pending:
            if (name := pending.pop()) not in needed:
                needed.add(name)
                pending += self.modules[name]
        return {self._paths[name] for name in needed & self._paths.keys()}

    def modules_at(self, paths: Iterable[str]) -> list[str]:
        """The modules whose bytecode has one of these paths."""
        present = set(paths)
        return sorted(name for name, path in self._paths.items() if path in present)


class EarlierRuntime(Index):
    """The runtime of an earlier release, of which only hashes are kept."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        super().__init__(record)
        self._empty_shells: Mapping[str, list[str]] = record["empty_shells"]
        self._hashes: Mapping[str, str] = record["hashes"]

    def made(self, empty_shell: bytes, capabilities: list[str], library: Mapping[str, bytes]) -> bool:
        """Whether this is its interpreter with these capabilities, and a library that it would link."""
        return (
            self._empty_shells.get(sha256(empty_shell)) == capabilities
            and library.keys() == self.paths_for(self.modules_at(library))
            and all(sha256(content) == self._hashes[path] for path, content in library.items())
        )


class Runtime(Index):
    """Made from the bytes of FILES, by name.

    `large_only` holds those that need the larger interpreter. Linking one of them is what chooses it.
    `distributions` maps each package whose compiled module is among those, such as `rpds.rpds`, to its
    exact version. The package's Python files and metadata come from that version's wheel.
    `unavailable` maps a module that cannot work, with its submodules, to a sentence on what to use instead.
    """

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files  # an interpreter is read only when it is linked, as a page must fetch it
        self._interpreters: dict[str, bytes] = {}
        self._earlier = files[EARLIER]
        self._library = ZipFile(io.BytesIO(files[LIBRARY]))
        index = json.loads(self._library.read("index.json"))
        super().__init__(index)
        self.large_only = frozenset[str](index["large_only"])
        self.distributions: Mapping[str, str] = index["distributions"]
        self.unavailable: Mapping[str, str] = index["unavailable"]

    def interpreter_for(self, modules: Iterable[str]) -> bytes:
        name = SMALL if self.large_only.isdisjoint(modules) else LARGE
        if name not in self._interpreters:
            self._interpreters[name] = gzip.decompress(self._files[name])
        return self._interpreters[name]

    def bytecode(self, modules: Iterable[str]) -> dict[str, bytes]:
        return {path: self._library.read(path) for path in self.paths_for(modules)}

    @cached_property
    def earlier(self) -> list[EarlierRuntime]:
        return [EarlierRuntime(record) for record in json.loads(self._earlier).values()]


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
