"""Follows imports from the script, to find what must be packed and nothing else."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from wearer.errors import Code, quoted
from wearer.packing.checks import Checks
from wearer.packing.data_files import COMPILED, SITE, named_data
from wearer.packing.problems import ScriptError
from wearer.packing.records import record
from wearer.packing.runtime import Runtime
from wearer.packing.scanner import Mention, Scan
from wearer.packing.script import MAIN, Script
from wearer.packing.source import source_text
from wearer.packing.wheels import Wheel

Library = Mapping[str, bytes]  # the source of our package `hermit`, by its paths in a shell
Scanner = Callable[[Sequence[bytes], bool], list[Scan]]  # as `scan`, for many files at once
_NOT_DATA = (".py", ".pyi", "/py.typed", ".c", ".h", ".pyx", ".pxd", *COMPILED)
# A module of the standard library that takes its data from a dependency, if that is there.
_READS_PACKAGE = {"zoneinfo": "tzdata"}
_BRIDGED = ("httpx", "httpx2", "urllib3", "urllib.request")  # CLIENTS in kits/python/runtime/_bridge
_TESTS = re.compile(r"/(tests?|__pycache__)/")


class Contents(NamedTuple):
    stdlib: list[str]
    files: dict[str, bytes]
    wheels: list[Wheel]  # those of which something is packed


class _Place(NamedTuple):
    file: str
    line: int


class _Step(NamedTuple):
    """A file to read. `origin` is the author's import that is sure to run a dependency's file, if one is."""

    path: str
    origin: _Place | None = None


def is_library(path: str) -> bool:
    """Whether a file is where `hermit` is imported from. In earlier releases that is one file."""
    return path == "hermit.py" or (path.startswith("hermit/") and path.endswith(".py"))


def gather(
    runtime: Runtime,
    script: Script,
    project: Mapping[str, bytes],
    wheels: Sequence[Wheel],
    library: Library,
    scanner: Scanner,
) -> Contents:
    return _Gathering(runtime, script, project, wheels, library).run(scanner)


class _Gathering:
    def __init__(
        self,
        runtime: Runtime,
        script: Script,
        project: Mapping[str, bytes],
        wheels: Sequence[Wheel],
        library: Library,
    ) -> None:
        self._runtime, self._script, self._project, self._wheels = runtime, script, project, wheels
        self._library = library
        self._owners = {SITE + path: wheel for wheel in wheels for path in wheel.files}
        self._files: dict[str, bytes] = {}
        self._stdlib: set[str] = set()
        self._scans: dict[str, Scan] = {}
        self._seen: set[tuple[str, bool]] = set()
        self._waiting: list[_Step] = []

    def run(self, scanner: Scanner) -> Contents:
        self._take(MAIN)
        for path in named_data(self._script, self._project):
            if path.endswith(".py"):
                self._take(path)
            else:
                self._files[path] = self._project[path]
        for name in self._script.modules:
            self._take_named(name)
        while self._waiting:
            steps, self._waiting = self._waiting, []
            unread = sorted({step.path for step in steps} - self._scans.keys())
            for thorough in (True, False):
                paths = [path for path in unread if self._is_authors(path) == thorough]
                scans = scanner([self._files[path] for path in paths], thorough)
                self._scans.update(zip(paths, scans, strict=True))
            for step in steps:
                self._follow(step)
        checks = Checks(self._runtime, self._script, self._project, self._files)
        for path in filter(self._is_authors, self._scans):
            checks.apply(path, self._scans[path].mentions)
        used = [wheel for wheel in self._wheels if self._take_data(wheel)]
        return Contents(sorted(self._stdlib), dict(sorted(self._files.items())), used)

    def _is_authors(self, path: str) -> bool:
        return path not in self._library and path not in self._owners

    def _take(self, path: str, origin: _Place | None = None) -> None:
        origin = origin if path in self._owners else None
        if (path, bool(origin)) in self._seen:
            return
        self._seen.add((path, bool(origin)))
        self._waiting.append(_Step(path, origin))
        if path in self._owners:
            self._files[path] = self._owners[path].files[path.removeprefix(SITE)]
        else:
            content = self._library[path] if path in self._library else self._project[path]
            self._files[path] = source_text(content, path).encode()

    def _take_named(self, entry: str) -> None:
        """An entry of `modules`, with all that lies inside it."""
        name = entry.removesuffix(".*")
        paths = (path.removeprefix(SITE) for path in [*self._project, *self._owners] if path.endswith(".py"))
        known = {*map(_module_of, paths), *self._runtime.modules}
        inside = sorted(each for each in known if each.startswith(f"{name}."))
        place = _Place(MAIN, self._script.block.line_of("modules", entry))
        self._require([name, *inside], place, place, is_authors=True)

    def _take_data(self, wheel: Wheel) -> bool:
        """Which files a package reads cannot be seen, so each that is used keeps all of its data."""
        tops = {path.partition("/")[0] for path in wheel.files if SITE + path in self._files}
        for path, content in wheel.files.items():
            if path.partition("/")[0] in tops and not path.endswith(_NOT_DATA) and not _TESTS.search(path):
                self._files[SITE + path] = content
        if tops:
            taken = {path: data for path, data in wheel.files.items() if SITE + path in self._files}
            about = wheel.about | {f"{wheel.info}/RECORD": record(taken | wheel.about)}
            self._files |= {SITE + path: content for path, content in about.items()}
        return bool(tops)

    def _follow(self, step: _Step) -> None:
        scan, is_authors = self._scans[step.path], self._is_authors(step.path)
        if scan.error and (step.origin or step.path not in self._owners):
            raise _error(_Place(step.path, scan.line), step.origin, f"{scan.error.rstrip('.')}.")
        for mention in scan.mentions:
            place = _Place(step.path, mention.line)
            if mention.kind == "dynamic" and step.path in self._owners:
                self._take_whole(self._owners[step.path])
            elif mention.kind in ("import", "from"):
                sure = place if is_authors else None if mention.deferred else step.origin
                names = list(self._names(step.path, mention))
                if sure and not mention.guarded:
                    self._require(names, place, sure, is_authors)
                else:
                    for name in names:
                        self._import(name, None)

    def _take_whole(self, wheel: Wheel) -> None:
        for path in wheel.files:
            if path.endswith(".py") and not _TESTS.search(f"/{path}"):
                self._take(SITE + path)

    def _names(self, path: str, mention: Mention) -> Iterator[str]:
        """The module that a statement imports, then those that it may mean inside that one."""
        module, _, taken = mention.name.partition(":")
        if level := len(module) - len(module.lstrip(".")):
            folders = path.removeprefix(SITE).split("/")[:-level]
            module = ".".join([*folders, *filter(None, [module[level:]])]) if folders else module
        yield module
        if taken == "*":  # `__all__` may name modules
            inside = f"{SITE}{module.replace('.', '/')}/"
            near = (each for each in self._owners if each.startswith(inside) and each.endswith(".py"))
            yield from (_module_of(each.removeprefix(SITE)) for each in near)
        elif taken:
            yield f"{module}.{taken}"

    def _require(self, names: list[str], place: _Place, origin: _Place, is_authors: bool) -> None:
        name = names[0]
        found = [self._import(each, origin) for each in names]
        for each in [*_lineage(name), *names[1:2] * is_authors]:
            advice = self._runtime.unavailable.get(each)
            # A dependency often imports what it never uses.
            if advice and not self._path_of(each) and (is_authors or each not in self._runtime.modules):
                raise _error(place, origin, f"`{each}` cannot work. {advice}")
        if any(found):
            return
        if name.startswith("."):
            raise _error(place, origin, "This file is in no package. Import by the module's full name.")
        # A package may put modules into sys.modules itself, as `six` and `os` do.
        top = name.partition(".")[0]
        if not is_authors and (self._path_of(top) or top in self._runtime.modules):
            return
        advice = (
            "Put its file beside the script, or add its package to `dependencies`."
            if is_authors
            else "Add its package to `dependencies`, or choose another dependency."
        )
        raise _error(place, origin, f"There is no module {quoted(name)}. {advice}")

    def _import(self, name: str, origin: _Place | None) -> bool:
        """Takes a module and the packages round it, and says whether it exists."""
        if not all(name.split(".")):
            return False
        found = False
        for each in _lineage(name):
            path = self._path_of(each)
            if path:
                self._take(path, origin)
            found = bool(path) or self._take_stdlib(each)
            if found and each in _BRIDGED:
                self._stdlib.add("_bridge")
            # What is no package has no modules in it, but may stand in for one.
            if path in self._owners and not path.endswith("/__init__.py"):
                return True
        folder = f"{SITE}{name.replace('.', '/')}/"
        return found or name == "__main__" or any(p.startswith(folder) for p in self._owners)

    def _path_of(self, name: str) -> str | None:
        stem, top = name.replace(".", "/"), name.partition(".")[0]
        paths = (f"{stem}/__init__.py", f"{stem}.py")
        if top == "hermit":
            return next((path for path in paths if path in self._library), None)
        own = next((path for path in paths if not path.startswith(SITE) and path in self._project), None)
        if top not in self._runtime.modules:
            return own or next((SITE + path for path in paths if SITE + path in self._owners), None)
        if own:
            raise ScriptError(own, 0, f"This hides Python's own module `{top}`. Rename it.")
        return None

    def _take_stdlib(self, name: str) -> bool:
        """Linking adds what it imports."""
        if name in self._runtime.modules:
            self._stdlib.add(name)
        if name in _READS_PACKAGE and (path := self._path_of(_READS_PACKAGE[name])) in self._owners:
            self._take_whole(self._owners[path])
        return name in self._stdlib


def _lineage(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[: n + 1]) for n in range(len(parts))]


def _module_of(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _error(place: _Place, origin: _Place | None, reason: str) -> ScriptError:
    """A fault in a dependency is reported at the author's import that leads to it."""
    if origin is None or origin == place:
        return ScriptError(*place, reason)
    inside = f"{quoted(place.file.removeprefix(SITE))}, line {place.line}"
    return ScriptError(*origin, f"This import leads to {inside}. {reason}", Code.BAD_DEPENDENCY)
