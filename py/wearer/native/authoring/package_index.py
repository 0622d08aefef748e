"""The package indexes that the user's pip is set to, asked as one."""

import netrc
import os
import subprocess
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from wearer.core.ports import Response
from wearer.errors import Code, Refused, quoted
from wearer.native.authoring.cache import Cache
from wearer.native.authoring.pip_settings import PipSettings, pip_settings
from wearer.native.net.transport import USER_AGENT
from wearer.native.places import path_of
from wearer.packing.index import ACCEPT, MAX_PAGE, Listed, read_page, unanswered

_TRIES = 3
_MOST_REDIRECTS = 10


class PipIndex:
    """Nothing is read or opened until a package is asked for."""

    def __init__(self, cache: Cache, listings: dict[str, list[Listed]]) -> None:
        self._cache = cache
        self.listings = listings
        self.gave_local_wheel = False
        self._clients: dict[bool, httpx.Client] = {}
        self._logins: dict[tuple[str, bytes], httpx.BasicAuth | None] = {}

    def files(self, project: str) -> list[Listed]:
        if project not in self.listings:
            pages = (f"{_as_url(index).rstrip('/')}/{project}/" for index in self._settings.indexes)
            self.listings[project] = [*self._linked, *(file for url in pages for file in self._listed(url))]
        return self.listings[project]

    def download(self, file: Listed, limit: int) -> bytes | None:
        self.gave_local_wheel |= file.url.startswith("file:")
        if file.sha256 and (kept := self._cache.get("wheel", file.sha256)):
            return kept
        response = self._get(file.url, {}, limit)
        if response is None:
            return None
        if not response.ok:
            raise unanswered(response.url, response.status)
        content = file.checked(response.body)
        if file.sha256:
            self._cache.put("wheel", file.sha256, content)
        return content

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    @cached_property
    def _settings(self) -> PipSettings:
        return pip_settings()

    @cached_property
    def _linked(self) -> list[Listed]:
        files: list[Listed] = []
        for url in map(_as_url, self._settings.links):
            place = path_of(url) if url.startswith("file:") else None
            if place and place.is_dir():
                files += [Listed(path.name, path.as_uri()) for path in sorted(place.iterdir())]
            else:
                files += [Listed(url.rpartition("/")[2], url)] if url.endswith(".whl") else self._listed(url)
        return files

    def _listed(self, url: str) -> list[Listed]:
        page = self._get(url, ACCEPT, MAX_PAGE)
        if page is None:
            raise _unreachable(url, "its reply is too large")
        if not page.ok and page.status != 404:
            raise unanswered(page.url, page.status)
        files = read_page(page) if page.ok else []
        # A server must not get a file of this computer packed.
        return [file for file in files if url.startswith("file:") or file.url.startswith(("http:", "https:"))]

    def _get(self, url: str, headers: dict[str, str], limit: int) -> Response | None:
        """None if it is over the limit. The response's address holds no password."""
        if url.startswith("file:"):
            return _read(url, limit)
        for left in reversed(range(_TRIES)):
            try:
                response = self._follow(httpx.URL(url), headers, limit)
                if not (left and response and response.status >= 500):
                    break
            except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
                if not left:
                    raise _unreachable(url, str(error) or type(error).__name__) from None
        return response

    def _follow(self, url: httpx.URL, headers: dict[str, str], limit: int) -> Response | None:
        """Each host on the way gets its own login, and its own trust."""
        for _ in range(_MOST_REDIRECTS):
            login, url = self._login(url), url.copy_with(userinfo=b"")
            with self._client(url).stream("GET", url, headers=headers, auth=login) as reply:
                if reply.next_request:
                    url = reply.next_request.url
                    continue
                body = bytearray()
                for piece in reply.iter_bytes():
                    body += piece
                    if len(body) > limit:
                        return None
                return Response(reply.status_code, str(url), dict(reply.headers), bytes(body))
        raise httpx.TooManyRedirects("it redirects too often")

    def _client(self, url: httpx.URL) -> httpx.Client:
        settings = self._settings
        trusted = bool({url.host, url.netloc.decode()} & {*settings.trusted_hosts})
        if trusted not in self._clients:
            bundle = os.path.expanduser(settings.certificates) or os.environ.get("REQUESTS_CA_BUNDLE")  # noqa: PTH111
            tls = httpx.create_ssl_context(verify=not trusted)
            if not trusted:
                tls.load_default_certs()
                if bundle:
                    tls.load_verify_locations(**{"capath" if Path(bundle).is_dir() else "cafile": bundle})
            if settings.client_certificate:
                tls.load_cert_chain(Path(settings.client_certificate).expanduser())
            proxy = (
                settings.proxy if "://" in settings.proxy else settings.proxy and f"http://{settings.proxy}"
            )
            self._clients[trusted] = httpx.Client(
                verify=tls, proxy=proxy or None, timeout=settings.timeout, headers={"user-agent": USER_AGENT}
            )
        return self._clients[trusted]

    def _login(self, url: httpx.URL) -> httpx.BasicAuth | None:
        """From the address of an index on the same server, or else from the keyring or .netrc."""
        server = url.scheme, url.netloc
        if url.userinfo or server not in self._logins:
            named = [url, *map(httpx.URL, map(_as_url, self._settings.indexes + self._settings.links))]
            known = next(
                (each for each in named if each.userinfo and (each.scheme, each.netloc) == server), url
            )
            user, password = known.username, known.password
            if user and not password and self._settings.uses_keyring:
                password = _from_keyring(known)
            self._logins[server] = httpx.BasicAuth(user, password) if user else _from_netrc(url.host)
        return self._logins[server]


def _as_url(place: str) -> str:
    is_url = place.startswith(("http:", "https:", "file:"))
    return place if is_url else Path(place).expanduser().absolute().as_uri()


def _read(url: str, limit: int) -> Response | None:
    path = path_of(url) / "index.html" if url.endswith("/") else path_of(url)
    try:
        return Response(200, url, {}, path.read_bytes()) if path.stat().st_size <= limit else None
    except OSError:
        return Response(404, url, {}, b"")


def _from_keyring(index: httpx.URL) -> str:
    for service in (str(index.copy_with(userinfo=b"")), index.netloc.decode()):
        command = ["keyring", "get", "--", service, index.username]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if done.returncode == 0:
            return done.stdout.rstrip("\r\n")
    return ""


def _from_netrc(host: str) -> httpx.BasicAuth | None:
    try:
        entry = netrc.netrc(os.environ.get("NETRC")).authenticators(host)
    except (OSError, netrc.NetrcParseError):
        return None
    return httpx.BasicAuth(entry[0], entry[2]) if entry else None


def _unreachable(url: str, why: str) -> Refused:
    server = urlsplit(url).netloc.rpartition("@")[2]
    return Refused(
        Code.BAD_DEPENDENCY,
        f"The package index at {quoted(server)} cannot be reached: {quoted(why)}. "
        "Check the network, and `pip config list`.",
    )
