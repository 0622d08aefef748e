"""A package index with the simple API: what it lists, and which of a version's wheels a hermit takes."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from html.parser import HTMLParser
from typing import NamedTuple, Protocol
from urllib.parse import unquote, urljoin

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from wearer.core.ports import Response
from wearer.errors import Code, Refused, quoted
from wearer.packing.guest_environment import PYTHON_VERSION

ACCEPT = {"accept": "application/vnd.pypi.simple.v1+json, text/html;q=0.1"}
MAX_PAGE = 64 << 20
_WHEEL = re.compile(r"([^-]+)-([^-]+)(?:-\d[^-]*)?-([^-]+)-([^-]+)-([^-]+)\.whl")
_SOURCE = re.compile(r"(.+)-(\d[^-]*)\.(?:zip|tgz|tar\.\w+)")
_MINOR = int(PYTHON_VERSION.split(".")[1])
_PYTHONS = (f"cp3{_MINOR}", f"py3{_MINOR}", "py3", *(f"py3{n}" for n in reversed(range(_MINOR))))
# Of a compiled wheel only the Python is used, which differs little. Windows's may have other line ends.
_PLATFORMS = ("any$", "manylinux.*x86_64", ".*linux", "macosx", "")


class Listed(NamedTuple):
    """A file, as an index lists it."""

    name: str
    url: str
    sha256: str = ""
    python: str = ""  # the versions that it runs on
    yanked: bool = False
    size: int = 0

    @property
    def is_pure(self) -> bool:
        return self.name.endswith("-none-any.whl")

    def checked(self, content: bytes) -> bytes:
        if self.sha256 and hashlib.sha256(content).hexdigest() != self.sha256.lower():
            raise damaged(self.name)
        return content


class Index(Protocol):
    """Both raise Refused if the index cannot be asked."""

    def files(self, project: str) -> Sequence[Listed]:
        """Nothing, if there is no such project."""

    def download(self, file: Listed, limit: int) -> bytes | None:
        """None, if it has more than `limit` bytes."""


class Listing:
    """A project's files, by version."""

    def __init__(self, project: str, files: Iterable[Listed]) -> None:
        by_text: dict[tuple[str, str], list[Listed]] = defaultdict(list)
        for file in files:
            if parts := _WHEEL.fullmatch(file.name) or _SOURCE.fullmatch(file.name):
                by_text[parts[1], parts[2]].append(file)
        self._files: dict[Version, list[Listed]] = defaultdict(list)
        for (name, text), group in by_text.items():
            if canonicalize_name(name) == project and (version := _version(text)):
                self._files[version] += group
        self.versions = sorted(self._files, reverse=True)

    def matching(self, wanted: SpecifierSet) -> list[Version]:
        """Newest first. As in pip, a pre-release must be asked for, or be all that there is."""
        versions = [each for each in self.versions if wanted.contains(each, prereleases=True)]
        finals = [each for each in versions if not each.is_prerelease]
        return versions if wanted.prereleases else finals or versions

    def wheel(self, version: Version, wanted: SpecifierSet) -> Listed | None:
        """The same one on every computer. A file that was withdrawn is taken only by its exact version."""
        pinned = any(each.operator in ("==", "===") and "*" not in each.version for each in wanted)
        ranked = [
            (file.yanked, rank, file.name, n)
            for n, file in enumerate(self._files[version])
            if (pinned or not file.yanked) and (rank := _rank(file)) and runs_in_guest(file.python)
        ]
        return self._files[version][min(ranked)[-1]] if ranked else None

    def is_source_only(self, version: Version) -> bool:
        return not any(file.name.endswith(".whl") for file in self._files[version])


def read_page(page: Response) -> list[Listed]:
    """In either form of the simple API."""
    try:
        if "json" not in page.headers.get("content-type", ""):
            return _Links(page).files
        return [
            Listed(
                str(file["filename"]),
                _absolute(page.url, file["url"]),
                str(file.get("hashes", {}).get("sha256", "")),
                str(file.get("requires-python") or ""),
                bool(file.get("yanked")),
                int(file.get("size") or 0),
            )
            for file in json.loads(page.text)["files"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError, AssertionError, RecursionError):
        raise damaged(page.url) from None


def runs_in_guest(pythons: str) -> bool:
    try:
        return SpecifierSet(pythons).contains(PYTHON_VERSION)
    except InvalidSpecifier:
        return True


def unanswered(url: str, status: int) -> Refused:
    step = "Check your login to the package index" if status in (401, 403) else "Try again later"
    reason = f"{quoted(url.partition('?')[0])} answered HTTP {status}. {step}, or use another package index."
    return Refused(Code.BAD_DEPENDENCY, reason)


def damaged(what: str) -> Refused:
    return Refused(
        Code.BAD_DEPENDENCY,
        f"What the package index sent for {quoted(what)} is damaged, or is not what it lists. "
        "Try again, or check the index's address.",
    )


class _Links(HTMLParser):
    def __init__(self, page: Response) -> None:
        super().__init__()
        self._base = page.url
        self.files: list[Listed] = []
        self.feed(page.text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        address, _, fragment = (given.get("href") or "").partition("#")
        if tag == "base":
            self._base = urljoin(self._base, address)
        elif tag == "a" and address:
            name = unquote(address.partition("?")[0].rpartition("/")[2])
            digest = fragment.removeprefix("sha256=") if fragment.startswith("sha256=") else ""
            python = given.get("data-requires-python") or ""
            url = _absolute(self._base, address)
            self.files.append(Listed(name, url, digest, python, "data-yanked" in given))


def _absolute(base: str, address: str) -> str:
    return address if address.startswith("https://") else urljoin(base, address)  # which is slow


def _version(text: str) -> Version | None:
    try:
        return Version(text)
    except (InvalidVersion, ValueError):
        return None


def _rank(file: Listed) -> tuple[int, int] | None:
    """Lower is better. None for what is no wheel for Python 3."""
    parts = _WHEEL.fullmatch(file.name)
    if not parts:
        return None
    pythons = parts[3].split(".")
    python = next((n for n, each in enumerate(_PYTHONS) if each in pythons), len(_PYTHONS))
    if python == len(_PYTHONS) and (file.is_pure or not parts[3].startswith("cp3")):
        return None
    return next(n for n, each in enumerate(_PLATFORMS) if re.match(each, parts[5])), python
