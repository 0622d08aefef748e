"""Follows imports from the script, to find what must be packed and nothing else."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from packaging.utils import canonicalize_name

from wearer.core.ports import Json
from wearer.packing.checks import Checks
from wearer.packing.data_files import COMPILED, SITE, named_data
from wearer.packing.entry import card_fields
from wearer.packing.modules import Modules, lineage, module_of
from wearer.packing.obstacles import Obstacles, Place
from wearer.packing.problems import ScriptError
from wearer.packing.records import record
from wearer.packing.runtime import Runtime
from wearer.packing.scanner import Mention
from wearer.packing.script import MAIN, Script
from wearer.packing.wheels import Wheel

_NOT_DATA = (".py", ".pyi", "/py.typed", ".c", ".h", ".cpp", ".hpp", ".pyx", ".pxd", ".pxi", *COMPILED)
# A module of the standard library that takes its data from a dependency, if that is there.
_READS_PACKAGE = {"zoneinfo": "tzdata"}
_BRIDGED = {"httpx", "httpx2", "urllib3", "urllib.request"}  # CLIENTS in kits/python/runtime/_bridge
_NEVER_RUN = re.compile(r"/(tests?|__pycache__|\.[^/]+)/|/(__main__|conftest)\.py$")


class Contents(NamedTuple):
    stdlib: list[str]
    files: dict[str, bytes]
    wheels: list[Wheel]  # those of which something is packed
    card: Json  # the script's, and what its code adds


def is_library(path: str) -> bool:
    """Whether a file is where `hermit` is imported from. In earlier releases that is one file."""
    return path == "hermit.py" or (path.startswith("hermit/") and path.endswith(".py"))


class Gathering:
    def __init__(self, runtime: Runtime, modules: Modules, obstacles: Obstacles) -> None:
        self._runtime, self._modules, self._obstacles = runtime, modules, obstacles
        self._files: dict[str, bytes] = {}
        self._stdlib: set[str] = set()
        self._taken: set[str] = set()
        self._waiting: list[str] = []
        self._imported: set[str] = set()
        self._whole: set[Wheel] = set()
        self._described: set[str] = set()  # distributions whose metadata is asked for

    def run(self, script: Script, project: Mapping[str, bytes], wheels: Sequence[Wheel]) -> Contents:
        self._take(MAIN)
        for path in named_data(script, project):
            if path.endswith(".py"):
                self._take(path)
            else:
                self._files[path] = project[path]
        for entry in script.modules:
            name = entry.removesuffix(".*")
            inside = self._modules.inside(name)
            self._obstacles.require(inside[:1] or [name], Place(MAIN, script.block.line_of("modules", entry)))
            self._import(name, *inside)
        # The author's files come first, so that a fault is reported before whole packages are read.
        own = self._modules.scans(self._follow(authors_only=True))
        checks = Checks(self._runtime, script, project, self._files)
        for path, scan in own:
            checks.apply(path, scan.mentions)
        card = script.card | card_fields(script, dict(own))
        if card.get("asks"):
            self._import("hermit")  # the runtime's input() calls it
        while self._waiting:
            self._follow(authors_only=False)
            self._import(*self._plugins(wheels))
        used = [wheel for wheel in wheels if self._take_data(wheel)]
        return Contents(sorted(self._stdlib), dict(sorted(self._files.items())), used, card)

    def _follow(self, authors_only: bool) -> list[str]:
        """Packs the files that wait, and those that they lead to. Gives their paths."""
        followed: list[str] = []
        while paths := [path for path in self._waiting if not authors_only or self._modules.is_authors(path)]:
            self._waiting = sorted({*self._waiting} - {*paths})
            for path, scan in self._modules.scans(paths):
                if path not in self._modules.owners and scan.error:
                    raise ScriptError(path, scan.line, f"{scan.error.rstrip('.')}.")
                if not self._is_useless(path):
                    followed.append(path)
                    self._files[path] = self._modules.source(path)
                    for mention in scan.mentions:
                        self._meet(path, mention)
        return followed

    def _is_useless(self, path: str) -> bool:
        """A dependency's module that cannot be imported, such as its adapter for a package that is absent.

        The top of a package in pure Python stays, so that the run's traceback leads to the cause.
        """
        wheel, module = self._modules.owners.get(path), module_of(path)
        return bool(wheel and ("." in module or wheel.extensions) and self._obstacles.behind([module]))

    def _meet(self, path: str, mention: Mention) -> None:
        if mention.kind in ("import", "from", "text"):
            names = list(self._modules.names(path, mention))
            if self._modules.is_authors(path) and not mention.guarded:
                self._obstacles.require(names, Place(path, mention.line))
            if mention.name.endswith(":*"):  # `__all__` may name modules
                names += self._modules.children(names[0])
            if mention.kind != "text" or self._is_meant(names[0]):
                self._import(*names)
        elif mention.kind == "dynamic" and path in self._modules.owners:
            self._take_whole(self._modules.owners[path])
        elif mention.kind == "metadata":
            self._described.add(canonicalize_name(mention.name))

    def _is_meant(self, text: str) -> bool:
        """Any word can be a text, and one that is the name of an author's file must not get that packed."""
        try:
            found = self._modules.find(text)
        except ScriptError:
            return False
        return found.exists and all(path in self._modules.owners for path in found.paths)

    def _import(self, *names: str) -> None:
        for name in names:
            if name in self._imported:
                continue
            self._imported.add(name)
            found = self._modules.find(name)
            for path in found.paths:
                self._take(path)
            self._stdlib.update(found.built_in)  # linking adds what they import
            if any(self._modules.find(each).exists for each in _BRIDGED.intersection(lineage(name))):
                self._stdlib.add("_bridge")
            for package in filter(None, map(_READS_PACKAGE.get, found.built_in)):
                if wheel := self._modules.owners.get(self._modules.path_of(package) or ""):
                    self._take_whole(wheel)

    def _take(self, path: str) -> None:
        if path not in self._taken:
            self._taken.add(path)
            self._waiting.append(path)

    def _take_whole(self, wheel: Wheel) -> None:
        if wheel not in self._whole:
            self._whole.add(wheel)
            for path in wheel.paths:
                if path.endswith(".py") and not _NEVER_RUN.search(f"/{path}"):
                    self._take(SITE + path)

    def _plugins(self, wheels: Sequence[Wheel]) -> list[str]:
        """The modules of the entry points in each group that the packed code names."""
        offered = [plugin for wheel in wheels for plugin in wheel.plugins()]
        sources = [content for path, content in self._files.items() if path.endswith(".py")]
        groups = {group for group, module in offered if module not in self._imported}
        named = {group for group in groups if any(_holds(source, group) for source in sources)}
        return [module for group, module in offered if group in named]

    def _take_data(self, wheel: Wheel) -> bool:
        """Which files a package reads cannot be seen, so each that is used keeps all of its data."""
        tops = {path.partition("/")[0] for path in wheel.paths if SITE + path in self._files}
        if not tops and wheel.name not in self._described:
            return False
        for path in wheel.paths:
            if (
                path.partition("/")[0] in tops
                and not path.endswith(_NOT_DATA)
                and not _NEVER_RUN.search(path)
            ):
                self._files[SITE + path] = wheel.read(path)
        taken = {path: self._files[SITE + path] for path in wheel.paths if SITE + path in self._files}
        about = wheel.about()
        about[f"{wheel.info}/RECORD"] = record(taken | about)
        self._files |= {SITE + path: content for path, content in about.items()}
        return True


def _holds(source: bytes, text: str) -> bool:
    return f'"{text}"'.encode() in source or f"'{text}'".encode() in source
