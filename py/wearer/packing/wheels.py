"""Wheels, read as plain archives, and checked against what the script asks for."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from email.message import Message
from email.parser import HeaderParser

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from wearer.core.shells.shell import MAX_SHELL
from wearer.core.text import megabytes
from wearer.errors import Code, Refused, quoted
from wearer.packing.guest_environment import MARKERS, PYTHON_VERSION
from wearer.packing.script import Script

_PURE = re.compile(r"\S+-none-any")
_LIBRARY_FOLDER = re.compile(r"^[^/]+\.data/(?:purelib|platlib)/")
_ABOUT = re.compile(r"[^/]+\.dist-info/(?:METADATA$|entry_points\.txt$|licenses/|LICEN[CS]E|COPYING|NOTICE)")


@dataclass(frozen=True, eq=False)
class Wheel:
    name: str
    version: Version
    requires: tuple[Requirement, ...]
    info: str  # its dist-info folder
    files: dict[str, bytes]  # as they would be installed
    about: dict[str, bytes]  # its metadata and licences

    def requirements(self, extra: str = "") -> list[Requirement]:
        """Those that hold in the guest."""
        environment = {**MARKERS, "extra": extra}
        return [each for each in self.requires if not each.marker or each.marker.evaluate(environment)]


def needed_wheels(script: Script, archives: Iterable[bytes]) -> list[Wheel]:
    """Those that the dependencies lead to. Whoever resolved them, they must be right for the guest."""
    given: dict[str, Wheel] = {}
    for wheel in map(read_wheel, archives):
        if given.setdefault(wheel.name, wheel).version != wheel.version:
            raise _unusable(wheel.name, "was given in two versions")
    followed: set[tuple[str, str]] = set()
    waiting = [(Requirement(text), Requirement(text).name) for text in script.dependencies]
    for requirement, origin in waiting:
        found = given.get(canonicalize_name(requirement.name))
        if requirement.url or not (found and requirement.specifier.contains(found.version, prereleases=True)):
            reason = f"No wheel was found for {quoted(requirement)}. Choose another version or dependency."
            raise script.block.error("dependencies", reason, origin, Code.BAD_DEPENDENCY)
        for extra in ("", *sorted(requirement.extras)):
            if (found.name, extra) not in followed:
                followed.add((found.name, extra))
                waiting += [(each, origin) for each in found.requirements(extra)]
    return [given[name] for name in sorted({name for name, _ in followed})]


def read_wheel(data: bytes) -> Wheel:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            if sum(entry.file_size for entry in entries) > MAX_SHELL:
                raise _unusable(entries[0].filename.partition("/")[0], f"is over {megabytes(MAX_SHELL)}")
            return _wheel({entry.filename: archive.read(entry) for entry in entries})
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError):
        raise Refused(
            Code.BAD_DEPENDENCY, "A dependency's wheel is damaged. Fetch it again, or choose another version."
        ) from None


def _wheel(content: dict[str, bytes]) -> Wheel:
    [info] = {path.partition("/")[0] for path in content if re.match(r"[^/]+\.dist-info/", path)}
    metadata = _headers(content[f"{info}/METADATA"])
    name = canonicalize_name(metadata.get("Name", ""), validate=True)
    if not any(_PURE.fullmatch(tag.strip()) for tag in _headers(content[f"{info}/WHEEL"]).get_all("Tag", [])):
        raise _unusable(name, "has a C extension, and a hermit can load only Python")
    if not SpecifierSet(metadata.get("Requires-Python", "")).contains(PYTHON_VERSION):
        raise _unusable(name, f"does not run on Python {PYTHON_VERSION}")
    if any({"", ".", ".."} & set(path.split("/")) or "\\" in path for path in content):
        raise _unusable(name, "names a file outside itself")
    installed = {_LIBRARY_FOLDER.sub("", path): data for path, data in sorted(content.items())}
    return Wheel(
        name,
        Version(metadata.get("Version", "")),
        tuple(map(Requirement, metadata.get_all("Requires-Dist", []))),
        info,
        {path: data for path, data in installed.items() if not re.match(r"[^/]+\.(dist-info|data)/", path)},
        {path: data for path, data in installed.items() if _ABOUT.match(path)},
    )


def _headers(content: bytes) -> Message:
    return HeaderParser().parsestr(content.decode(errors="replace"))


def _unusable(name: str, why: str) -> Refused:
    return Refused(
        Code.BAD_DEPENDENCY, f"The dependency {quoted(name)} {why}. Choose another version or dependency."
    )
