"""The versions of a package that are worth trying for a hermit, best first."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from wearer.core.shells.shell import MAX_SHELL
from wearer.core.text import megabytes
from wearer.errors import Code, Refused, quoted
from wearer.packing.guest_environment import PYTHON_VERSION
from wearer.packing.index import Index, Listed, Listing, damaged
from wearer.packing.wheels import Wheel

MOST_TRIES = 10  # versions of one package
MAX_COMPILED = 32 << 20  # a larger wheel is mostly machine code, and not worth fetching for its Python


@dataclass(frozen=True)
class Release:
    name: str
    version: Version
    wheel: Wheel | None = field(compare=False)
    lack: str = field(default="", compare=False)  # why it has no wheel, as the rest of a sentence
    last_pure: Version | None = field(default=None, compare=False)  # of a package that is compiled

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


class Releases:
    """Asks the index for nothing twice. `built_in` has the versions that are compiled into the runtime."""

    def __init__(self, index: Index, built_in: Mapping[str, str]) -> None:
        self._index, self._built_in = index, built_in
        self._listings: dict[str, Listing] = {}
        self._releases: dict[str, Release] = {}

    def matching(self, name: str, wanted: SpecifierSet) -> Iterator[Release]:
        if name in self._built_in:
            wanted &= f"=={self._built_in[name]}"
        listing = self._listing(name)
        versions = listing.matching(wanted)
        files = ((version, file) for version in versions if (file := listing.wheel(version, wanted)))
        releases = (self._release(name, *each) for each in islice(files, MOST_TRIES))
        usable = (each for each in releases if not each.wheel or each.wheel.runs_in_guest)
        if not (newest := next(usable, None)):
            if versions and listing.is_source_only(versions[0]):
                yield Release(name, versions[0], None, "has no wheel, and packing builds nothing")
        elif self._on_built_ins(newest):
            yield from self._fitting(newest, wanted)
        else:
            yield newest
            yield from usable

    def why_none(self, name: str, wanted: SpecifierSet) -> str:
        """Why nothing is `matching`, and what to do."""
        listing = self._listing(name)
        if not listing.versions:
            return f"The package index has no {quoted(name)}. Check its spelling, or use another index."
        if (ours := self._built_in.get(name)) and not wanted.contains(ours):
            return f"A hermit's {name} is compiled into its runtime, and is {ours}. Allow that version."
        for version in listing.matching(wanted):
            if file := listing.wheel(version, wanted):
                return self._why_unfit(self._release(name, version, file))
        newest = listing.matching(SpecifierSet())[0]
        return (
            f"No such version of {name} has a wheel for Python {PYTHON_VERSION}. "
            f"Its newest is {newest}. Allow another version."
        )

    def _last_pure(self, name: str, major: int) -> Version | None:
        listing, wanted = self._listing(name), SpecifierSet(f">={major},<{major + 1}")
        files = ((version, listing.wheel(version, wanted)) for version in listing.matching(wanted))
        return next((version for version, file in files if file and file.is_pure), None)

    def _why_unfit(self, release: Release) -> str:
        if not (unmet := self._unmet(release)):
            return f"{release} does not run on Python {PYTHON_VERSION}. Allow another version."
        name = canonicalize_name(unmet[0].name)
        fitting = next(self.matching(release.name, SpecifierSet()), None)
        return (
            f"{release} needs {name}{unmet[0].specifier}, but a hermit's is compiled into its runtime, "
            f"and is {self._built_in[name]}. Allow {fitting or 'a version that works with that'}."
        )

    def _fitting(self, newest: Release, wanted: SpecifierSet) -> Iterator[Release]:
        """Those that go with the runtime. Never another major version, which nobody would expect."""
        if not self._unmet(newest):
            yield newest
        listing = self._listing(newest.name)
        older = [
            (version, file)
            for version in listing.matching(wanted)
            if version < newest.version and version.major == newest.version.major
            if (file := listing.wheel(version, wanted))
        ]
        start = 0
        if self._is_too_new(newest):
            start = bisect_left(
                older, True, key=lambda at: not self._is_too_new(self._release(newest.name, *at))
            )
        for each in older[start : start + MOST_TRIES]:
            release = self._release(newest.name, *each)
            if self._unmet(release):
                return
            if not release.wheel or release.wheel.runs_in_guest:
                yield release

    def _on_built_ins(self, release: Release) -> list[tuple[Requirement, Version]]:
        """Its requirements of what is built in, each with the version that is."""
        stated = release.wheel.requirements() if release.wheel else []
        found = ((each, self._built_in.get(canonicalize_name(each.name))) for each in stated)
        return [(each, Version(ours)) for each, ours in found if ours]

    def _unmet(self, release: Release) -> list[Requirement]:
        return [each for each, ours in self._on_built_ins(release) if ours not in each.specifier]

    def _is_too_new(self, release: Release) -> bool:
        return any(
            ours not in bound and Version(bound.version.removesuffix(".*")) >= ours
            for each, ours in self._on_built_ins(release)
            for bound in each.specifier
            if bound.operator in ("==", "~=", ">=", ">")
        )

    def _listing(self, name: str) -> Listing:
        if name not in self._listings:
            self._listings[name] = Listing(name, self._index.files(name))
        return self._listings[name]

    def _release(self, name: str, version: Version, file: Listed) -> Release:
        if file.name not in self._releases:
            self._releases[file.name] = self._download(name, version, file)
        return self._releases[file.name]

    def _download(self, name: str, version: Version, file: Listed) -> Release:
        limit = MAX_SHELL if file.is_pure else MAX_COMPILED
        content = self._index.download(file, limit) if file.size <= limit else None
        if content is None and file.is_pure:
            reason = f"{quoted(file.name)} is over {megabytes(limit)}. Choose another dependency."
            raise Refused(Code.BAD_DEPENDENCY, reason)
        if content is None:
            return Release(name, version, None, f"is over {megabytes(limit)} of compiled code")
        wheel = Wheel(file.name, content)
        if (wheel.name, wheel.version) != (name, version):
            raise damaged(file.name)
        last_pure = None if file.is_pure else self._last_pure(name, version.major)
        return Release(name, version, wheel, last_pure=last_pure)
