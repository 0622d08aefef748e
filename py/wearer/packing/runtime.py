"""The built runtime of Python hermits: two builds of CPython for WASI, and its library as bytecode."""

import gzip
import io
import json
from collections.abc import Iterable, Mapping
from zipfile import ZipFile

# In the folder runtime/ beside this file. scripts/build_runtime.py makes them.
SMALL, LARGE, LIBRARY = FILES = ("python.wasm.gz", "python-large.wasm.gz", "library.zip")
LICENCES = "LICENSES.txt"
MAX_REPLY = 4 << 20  # BUFFER_BYTES in kits/python/runtime/main.c
_BOOT = "_boot"


class Runtime:
    """Made from the bytes of FILES, by name.

    `modules` maps each module that the runtime has to those that it imports.
    `large_only` holds those that need the larger interpreter. Linking one of them is what chooses it.
    `distributions` maps each package whose compiled module is among those, such as `rpds.rpds`, to its
    exact version. The package's Python files and metadata come from that version's wheel.
    `unavailable` maps a module that cannot work, with its submodules, to a sentence on what to use instead.
    """

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files  # an interpreter is read only when it is linked, as a page must fetch it
        self._interpreters: dict[str, bytes] = {}
        self._library = ZipFile(io.BytesIO(files[LIBRARY]))
        index = json.loads(self._library.read("index.json"))
        self._paths: Mapping[str, str] = index["paths"]
        self.modules: Mapping[str, list[str]] = index["modules"]
        self.large_only = frozenset[str](index["large_only"])
        self.distributions: Mapping[str, str] = index["distributions"]
        self.unavailable: Mapping[str, str] = index["unavailable"]

    def interpreter_for(self, modules: Iterable[str]) -> bytes:
        name = SMALL if self.large_only.isdisjoint(modules) else LARGE
        if name not in self._interpreters:
            self._interpreters[name] = gzip.decompress(self._files[name])
        return self._interpreters[name]

    def bytecode(self, modules: Iterable[str]) -> dict[str, bytes]:
        """The library's files for these modules, for starting up, and for all that those import."""
        needed: set[str] = set()
        pending = [_BOOT, *modules]
        while pending:
            if (name := pending.pop()) not in needed:
                needed.add(name)
                pending += self.modules[name]
        return {self._paths[name]: self._library.read(self._paths[name]) for name in needed & {*self._paths}}

    def modules_at(self, paths: Iterable[str]) -> list[str]:
        """The modules whose bytecode has one of these paths."""
        present = set(paths)
        return sorted(name for name, path in self._paths.items() if path in present)
