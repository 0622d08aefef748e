"""Chooses a version of each package that a script depends on. Both hosts do it here, and so choose alike."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from resolvelib import AbstractProvider, BaseReporter, ResolutionImpossible, ResolutionTooDeep, Resolver

from wearer.errors import Code, Refused, quoted
from wearer.packing.problems import ScriptError
from wearer.packing.releases import Release, Releases
from wearer.packing.script import Script

MOST_ROUNDS = 600  # each settles one package, or takes one step back

_Key = tuple[str, str]  # a package, and one of its extras or ""


@dataclass(frozen=True)
class Dependency:
    release: Release
    needed_by: tuple[Release, ...] = field(compare=False)  # from one that the script names, downwards
    extra: str = ""


@dataclass(frozen=True)
class _Want:
    key: _Key
    versions: SpecifierSet
    by: tuple[Release, ...]

    def __str__(self) -> str:
        return who_needs(self.by, quoted(f"{self.key[0]}{self.versions}"))


def who_needs(chain: Iterable[Release], last: object) -> str:
    return f"The script needs {', which needs '.join(map(str, [*chain, last]))}."


def resolve(script: Script, releases: Releases) -> list[Dependency]:
    """By name. One that has no wheel is among them, as it matters only if something imports it."""
    provider, conflicts = _Provider(script, releases), _Conflicts()
    wants = [want for text in script.dependencies for want in _wants(Requirement(text), ())]
    try:
        chosen = Resolver(provider, conflicts).resolve(wants, MOST_ROUNDS).mapping
    except ResolutionImpossible as error:
        last = [cause.requirement for cause in error.causes]
        raise provider.explain(conflicts.first.get(last[0].key, last)) from None
    except ResolutionTooDeep:
        if conflicts.first:
            raise provider.explain(next(iter(conflicts.first.values()))) from None
        raise provider.error(wants[0], f"These need over {MOST_ROUNDS} packages. Depend on less.") from None
    for want in wants:
        if not (release := chosen[want.key].release).wheel:
            raise provider.error(want, f"{release} {release.lack}. Choose another version or dependency.")
    return [chosen[key] for key in sorted(chosen) if not key[1]]


def _wants(requirement: Requirement, by: tuple[Release, ...]) -> list[_Want]:
    name, extras = canonicalize_name(requirement.name), sorted(map(canonicalize_name, requirement.extras))
    return [_Want((name, extra), requirement.specifier, by) for extra in ("", *extras)]


def _allowed(wants: Iterable[_Want]) -> SpecifierSet:
    return SpecifierSet(",".join(str(want.versions) for want in wants))


class _Conflicts(BaseReporter[_Want, Dependency, _Key]):
    """The first over each package, between the versions that the author expects. Later ones are of older."""

    def __init__(self) -> None:
        self.first: dict[_Key, list[_Want]] = {}

    def rejecting_candidate(self, criterion: Any, candidate: Dependency) -> None:
        wants = list(criterion.iter_requirement())
        self.first.setdefault(wants[0].key, wants)


class _Provider(AbstractProvider[_Want, Dependency, _Key]):
    def __init__(self, script: Script, releases: Releases) -> None:
        self._script, self._releases = script, releases

    def identify(self, requirement_or_candidate: _Want | Dependency) -> _Key:
        given = requirement_or_candidate
        return given.key if isinstance(given, _Want) else (given.release.name, given.extra)

    def get_preference(  # type: ignore[override]
        self, identifier: _Key, information: Mapping[_Key, Iterator[Any]], **_: object
    ) -> tuple[bool, int, _Key]:
        """Pinned packages first, then those nearest the script."""
        wants = [each.requirement for each in information[identifier]]
        pinned = any(bound.operator == "==" for want in wants for bound in want.versions)
        return not pinned, min((len(want.by) for want in wants), default=0), identifier

    def find_matches(
        self,
        identifier: _Key,
        requirements: Mapping[_Key, Iterator[_Want]],
        incompatibilities: Mapping[_Key, Iterator[Dependency]],
    ) -> Callable[[], Iterator[Dependency]]:
        name, extra = identifier
        wants = [want for key in {identifier: 0, (name, ""): 0} for want in requirements.get(key, ())]
        ruled_out = {each.release for each in incompatibilities[identifier]}

        def matches() -> Iterator[Dependency]:
            nearest = min(wants, key=lambda want: len(want.by))
            with self._blaming(nearest):
                for release in self._releases.matching(name, _allowed(wants)):
                    if release not in ruled_out:
                        yield Dependency(release, nearest.by, extra)

        return matches if wants else lambda: iter(())

    def is_satisfied_by(self, requirement: _Want, candidate: Dependency) -> bool:
        return requirement.versions.contains(candidate.release.version, prereleases=True)

    def get_dependencies(self, candidate: Dependency) -> Iterator[_Want]:
        release = candidate.release
        itself = _Want((release.name, ""), SpecifierSet(f"=={release.version}"), candidate.needed_by)
        if candidate.extra:
            yield itself
        with self._blaming(itself):
            for each in release.wheel.requirements(candidate.extra) if release.wheel else ():
                if each.url:
                    reason = f"{release} needs {quoted(each.name)} from an address, and not from the index."
                    raise Refused(Code.BAD_DEPENDENCY, f"{reason} Choose another version or dependency.")
                yield from _wants(each, (*candidate.needed_by, release))

    def explain(self, wants: list[_Want]) -> ScriptError:
        name = wants[0].key[0]
        with self._blaming(wants[-1]):
            for want in wants:
                if not any(self._releases.matching(name, want.versions)):
                    return self.error(want, f"{want} {self._releases.why_none(name, want.versions)}")
        bounded = [want for want in wants if want.versions] or wants
        advice = "No version that a hermit can use suits them all. Change one of those versions."
        return self.error(bounded[-1], " ".join([*dict.fromkeys(map(str, bounded)), advice]))

    def error(self, want: _Want, reason: str) -> ScriptError:
        """At the line of the dependency that leads to this one."""
        root = want.by[0].name if want.by else want.key[0]
        named = (Requirement(text).name for text in self._script.dependencies)
        written = next((name for name in named if canonicalize_name(name) == root), "")
        return self._script.block.error("dependencies", reason, written, Code.BAD_DEPENDENCY)

    @contextmanager
    def _blaming(self, want: _Want) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            raise self.error(want, error.message) from None
