"""A wheel, read as a plain archive."""

import configparser
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from email.parser import HeaderParser
from functools import cached_property

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from wearer.core.shells.shell import MAX_SHELL
from wearer.core.text import megabytes
from wearer.errors import Code, Refused, quoted
from wearer.packing.guest_environment import MARKERS
from wearer.packing.index import damaged, runs_in_guest

_LIBRARY_FOLDER = re.compile(r"^[^/]+\.data/(?:purelib|platlib)/")
_NOT_INSTALLED = re.compile(r"[^/]+\.(dist-info|data)/")
_ABOUT = re.compile(r"[^/]+\.dist-info/(?:METADATA$|entry_points\.txt$|licenses/|LICEN[CS]E|COPYING|NOTICE)")
_EXTENSION = re.compile(r"([\w/]+)(?:\.[\w-]+)?\.(?:so|pyd)")
_MACHINE_CODE = re.compile(r"\.(?:so(?:\.\d+)*|pyd|dll|dylib|a|lib|exe)$", re.I)
_PROGRAMS = ("console_scripts", "gui_scripts")


class Wheel:
    """Only its metadata is unpacked until more is asked for, as most that are looked at are not packed."""

    def __init__(self, file: str, content: bytes) -> None:
        self._file = file
        with self._reading():
            self._archive = zipfile.ZipFile(io.BytesIO(content))
            entries = sorted(self._archive.infolist(), key=lambda entry: entry.filename)
            self._entries = {_LIBRARY_FOLDER.sub("", e.filename): e for e in entries if not e.is_dir()}
            self._check()
            [self.info] = {p.partition("/")[0] for p in self._entries if re.match(r"[^/]+\.dist-info/", p)}
            metadata = HeaderParser().parsestr(self._text("METADATA"))
            self.name: str = canonicalize_name(metadata.get("Name", ""), validate=True)
            self.version = Version(metadata.get("Version", ""))
            self.runs_in_guest = runs_in_guest(metadata.get("Requires-Python", ""))
            self._requires: list[str] = metadata.get_all("Requires-Dist", [])
        self._requirements: dict[str, list[Requirement]] = {}

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @cached_property
    def paths(self) -> list[str]:
        """As they would be installed, without machine code."""
        return [p for p in self._entries if not (_NOT_INSTALLED.match(p) or _MACHINE_CODE.search(p))]

    @cached_property
    def extensions(self) -> set[str]:
        """Its compiled modules."""
        found = filter(None, map(_EXTENSION.fullmatch, self._entries))
        return {each[1].replace("/", ".").removesuffix(".__init__") for each in found}

    def read(self, path: str) -> bytes:
        with self._reading():
            return self._archive.read(self._entries[path])

    def about(self) -> dict[str, bytes]:
        """Its metadata and licences."""
        return {path: self.read(path) for path in self._entries if _ABOUT.match(path)}

    def requirements(self, extra: str = "") -> list[Requirement]:
        """Those that hold in the guest."""
        if extra not in self._requirements:
            environment = {**MARKERS, "extra": extra}
            with self._reading():
                stated = map(Requirement, self._requires)
                holding = [each for each in stated if not each.marker or each.marker.evaluate(environment)]
            self._requirements[extra] = holding
        return self._requirements[extra]

    def plugins(self) -> Iterator[tuple[str, str]]:
        """The group and the module of each entry point that is no program."""
        if f"{self.info}/entry_points.txt" in self._entries:
            groups = configparser.RawConfigParser(delimiters="=", strict=False)
            with self._reading():
                groups.read_string(self._text("entry_points.txt"))
            for group in (group for group in groups.sections() if group not in _PROGRAMS):
                yield from ((group, re.split(r"[\s:\[]", target)[0]) for target in groups[group].values())

    def _text(self, name: str) -> str:
        return self.read(f"{self.info}/{name}").decode(errors="replace")

    def _check(self) -> None:
        if any({"", ".", ".."} & set(path.split("/")) or "\\" in path for path in self._entries):
            raise self._unusable("names a file outside itself")
        sizes = (entry.file_size for path, entry in self._entries.items() if not _MACHINE_CODE.search(path))
        if sum(sizes) > MAX_SHELL:
            raise self._unusable(f"unpacks to over {megabytes(MAX_SHELL)}")

    def _unusable(self, why: str) -> Refused:
        return Refused(
            Code.BAD_DEPENDENCY, f"{quoted(self._file)} {why}. Choose another version or dependency."
        )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        faults = (zipfile.BadZipFile, zlib.error, configparser.Error, EOFError, RuntimeError)
        try:
            yield
        except (*faults, ValueError, LookupError):
            raise damaged(self._file) from None
