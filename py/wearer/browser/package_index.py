"""The workshop's package index. The page sends the requests, as a worker is walled."""

from wearer.core.ports import NoResponse, Request, Response, Transport
from wearer.core.urls import BadUrl, parse_url
from wearer.errors import Code, Refused, quoted
from wearer.packing.index import ACCEPT, MAX_PAGE, Listed, read_page, unanswered


class PageIndex:
    def __init__(self, address: str, transport: Transport) -> None:
        self._address = address.strip().rstrip("/")
        self._transport = transport

    def files(self, project: str) -> list[Listed]:
        from wearer.browser.bare_micropip import DEFAULT_INDEX

        url = f"{self._address or DEFAULT_INDEX}/{project}/"
        try:
            page = self._get(url, ACCEPT, MAX_PAGE)
        except (BadUrl, NoResponse) as error:
            raise _unreachable(url, error) from None
        if not page.ok and page.status != 404:
            raise unanswered(url, page.status)
        return read_page(page) if page.ok else []

    def download(self, file: Listed, limit: int) -> bytes | None:
        try:
            response = self._get(file.url, {}, limit)
        except (BadUrl, NoResponse) as error:
            if isinstance(error, NoResponse) and error.kind == "too_large":
                return None
            raise _unreachable(file.url, error) from None
        if not response.ok:
            raise unanswered(file.url, response.status)
        return file.checked(response.body)

    def _get(self, url: str, headers: dict[str, str], limit: int) -> Response:
        return self._transport.send(Request(str(parse_url(url)), headers=headers, timeout=120, limit=limit))


def _unreachable(url: str, error: Exception) -> Refused:
    return Refused(
        Code.BAD_DEPENDENCY,
        f"{quoted(url)} could not be fetched: {error}. Check your connection, the dependency's spelling "
        "and the package index's address. The index must allow requests from other sites (CORS).",
    )
