"""Where an import leads: to the author's files, `hermit`, a dependency or the runtime."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from wearer.packing.data_files import SITE
from wearer.packing.problems import ScriptError
from wearer.packing.runtime import Runtime
from wearer.packing.scanner import Mention, Scan
from wearer.packing.source import source_text
from wearer.packing.wheels import Wheel

Library = Mapping[str, bytes]  # the source of our package `hermit`, by its paths in a shell
Scanner = Callable[[Sequence[bytes], bool], list[Scan]]  # as `scan`, for many files at once


class Found(NamedTuple):
    """What importing a module runs, with the packages round it."""

    paths: list[str]
    built_in: list[str]
    exists: bool


class Modules:
    """Files have the paths that they would have in the guest."""

    def __init__(
        self,
        runtime: Runtime,
        project: Mapping[str, bytes],
        wheels: Sequence[Wheel],
        library: Library,
        scanner: Scanner,
    ) -> None:
        self._runtime, self._project, self._library, self._scanner = runtime, project, library, scanner
        self.owners = {SITE + path: wheel for wheel in wheels for path in wheel.paths}
        self.extensions = {name: wheel for wheel in wheels for name in wheel.extensions}
        self._children: dict[str, set[str]] = defaultdict(set)  # of each package among the dependencies
        for path in self.owners:
            if path.endswith(".py"):
                for name in lineage(module_of(path)):
                    self._children[name.rpartition(".")[0]].add(name)
        self._scans: dict[str, Scan] = {}
        self._found: dict[str, Found] = {}

    def is_authors(self, path: str) -> bool:
        return path not in self._library and path not in self.owners

    def source(self, path: str) -> bytes:
        if path in self.owners:
            return self.owners[path].read(path.removeprefix(SITE))
        return source_text(
            self._library[path] if path in self._library else self._project[path], path
        ).encode()

    def scans(self, paths: Iterable[str]) -> list[tuple[str, Scan]]:
        paths = list(paths)
        for thorough in (True, False):
            unread = [path for path in paths if path not in self._scans and self.is_authors(path) == thorough]
            scans = self._scanner([self.source(path) for path in unread], thorough)
            self._scans.update(zip(unread, scans, strict=True))
        return [(path, self._scans[path]) for path in paths]

    def names(self, path: str, mention: Mention) -> Iterator[str]:
        """The module that a statement imports, then the one that it may mean inside that."""
        module, _, taken = mention.name.partition(":")
        if level := len(module) - len(module.lstrip(".")):
            folders = path.removeprefix(SITE).split("/")[:-level]
            module = ".".join([*folders, *filter(None, [module[level:]])]) if folders else module
        yield module
        if taken not in ("", "*"):
            yield f"{module}.{taken}"

    def children(self, package: str) -> list[str]:
        return sorted(self._children.get(package, ()))

    def inside(self, package: str) -> list[str]:
        """At any depth, and whoever's it is."""
        paths = (path for path in [*self._project, *self.owners] if path.endswith(".py"))
        known = {*map(module_of, paths), *self._runtime.modules}
        return sorted(each for each in known if each.startswith(f"{package}."))

    def find(self, name: str) -> Found:
        if name not in self._found:
            self._found[name] = self._find(name) if all(name.split(".")) else Found([], [], False)
        return self._found[name]

    def _find(self, name: str) -> Found:
        paths, built_in, exists = [], [], False
        for each in lineage(name):
            path = self.path_of(each)
            if exists := bool(path):
                paths.append(str(path))
            elif exists := each in self._runtime.modules:
                built_in.append(each)
            # What is no package has no modules in it, but may stand in for one.
            if path in self.owners and not path.endswith("/__init__.py"):
                return Found(paths, built_in, True)
        return Found(paths, built_in, exists or name == "__main__" or name in self._children)

    def path_of(self, name: str) -> str | None:
        stem, top = name.replace(".", "/"), name.partition(".")[0]
        paths = (f"{stem}/__init__.py", f"{stem}.py")
        if top == "hermit":
            return next((path for path in paths if path in self._library), None)
        own = next((path for path in paths if not path.startswith(SITE) and path in self._project), None)
        if top not in self._runtime.modules:
            return own or next((SITE + path for path in paths if SITE + path in self.owners), None)
        if own:
            raise ScriptError(own, 0, f"This hides Python's own module `{top}`. Rename it.")
        return None


def lineage(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[: n + 1]) for n in range(len(parts))]


def module_of(path: str) -> str:
    return path.removeprefix(SITE).removesuffix(".py").removesuffix("/__init__").replace("/", ".")
