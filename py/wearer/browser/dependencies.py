"""A script's wheels from a package index. The page sends the requests, as a worker is walled."""

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from wearer.browser.bare_micropip import DEFAULT_INDEX
from wearer.browser.guest_micropip import NoWheel, best_wheel
from wearer.core.ports import NoResponse, Request, Response, Transport
from wearer.core.urls import BadUrl, parse_url
from wearer.errors import Code, Refused, quoted
from wearer.packing.guest_environment import PYTHON_VERSION
from wearer.packing.script import Script
from wearer.packing.wheels import Wheel, read_wheel

MAX_DOWNLOAD = 32 << 20
MOST_WHEELS = 100


class _Narrowed(Exception):
    """A later requirement rules out a version that was chosen, so choosing begins again."""


class Resolution:
    """Keeps what it has chosen, since each request brings the operation here again."""

    def __init__(self, index: str, transport: Transport) -> None:
        self._index = index.rstrip("/") or DEFAULT_INDEX
        self._transport = transport
        self._pages: dict[str, Response] = {}
        self._chosen: dict[str, tuple[Wheel, bytes]] = {}
        self._allowed: dict[str, SpecifierSet] = {}

    def wheels(self, script: Script) -> list[bytes]:
        while True:
            try:
                return self._follow(script)
            except _Narrowed:
                continue

    def _follow(self, script: Script) -> list[bytes]:
        waiting = [(each, each.name) for each in map(Requirement, script.dependencies)]
        followed: set[tuple[str, str]] = set()
        for requirement, origin in waiting:
            try:
                wheel = self._choose(requirement)
            except Refused as error:
                raise script.block.error("dependencies", error.message, origin, error.code) from None
            for extra in ("", *sorted(requirement.extras)):
                if (wheel.name, extra) not in followed:
                    followed.add((wheel.name, extra))
                    waiting += [(each, origin) for each in wheel.requirements(extra)]
        return [data for wheel, data in self._chosen.values() if (wheel.name, "") in followed]

    def _choose(self, requirement: Requirement) -> Wheel:
        name = canonicalize_name(requirement.name)
        if requirement.url or len(self._chosen) > MOST_WHEELS:
            why = (
                "is given by its address"
                if requirement.url
                else f"is past the limit of {MOST_WHEELS} packages"
            )
            raise _refused(f"{quoted(name)}, which this needs, {why}. Choose another dependency.")
        allowed = self._allowed[name] = self._allowed.get(name, SpecifierSet()) & requirement.specifier
        if name not in self._chosen:
            self._chosen[name] = self._download(Requirement(f"{name}{allowed}"))
        elif not allowed.contains(self._chosen[name][0].version, prereleases=True):
            del self._chosen[name]
            raise _Narrowed
        return self._chosen[name][0]

    def _download(self, wanted: Requirement) -> tuple[Wheel, bytes]:
        try:
            data = best_wheel(wanted, self._index, self._get)
        except Refused:
            raise
        except NoWheel:
            raise _refused(
                f"The package index has no usable pure-Python wheel of {quoted(wanted)} for Python "
                f"{PYTHON_VERSION}. A hermit cannot load C extensions. Change its version, or drop it."
            ) from None
        except Exception:  # micropip fails in many ways on what is not an index's page or a wheel
            data = b""
        wheel = read_wheel(data) if data else None
        if not (wheel and wheel.name == wanted.name and wanted.specifier.contains(wheel.version, True)):
            raise _refused(
                f"What the package index sent for {quoted(wanted)} is damaged, or is not what it lists. "
                "Try again, or check the index's address."
            )
        return wheel, data

    def _get(self, url: str, headers: dict[str, str]) -> Response:
        if url not in self._pages:
            self._pages[url] = self._fetch(url, headers)
        return self._pages[url]

    def _fetch(self, url: str, headers: dict[str, str]) -> Response:
        try:
            request = Request(str(parse_url(url)), headers=headers, timeout=120, limit=MAX_DOWNLOAD)
            response = self._transport.send(request)
        except (BadUrl, NoResponse) as error:
            raise _refused(
                f"{quoted(url)} could not be fetched: {error}. Check your connection and the package index's "
                "address. The index must allow requests from other sites (CORS)."
            ) from None
        if not response.ok:
            step = "Check the dependency's spelling" if response.status == 404 else "Try again later"
            raise _refused(
                f"{quoted(url)} answered HTTP {response.status}. {step}, or use another package index."
            )
        return response


def _refused(message: str) -> Refused:
    return Refused(Code.BAD_DEPENDENCY, message)
