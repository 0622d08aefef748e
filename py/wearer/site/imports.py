"""Another publisher's hermit, as the files of an author's folder."""

from urllib.parse import quote, unquote, urljoin, urlsplit

from wearer.core.cards.card import LINKS, Card, safe_id
from wearer.core.cards.versions import with_earlier, with_track_record
from wearer.core.fetch import follow
from wearer.core.ports import Json, NoResponse, Request, Transport
from wearer.core.shells.shell import Shell
from wearer.core.text import as_text
from wearer.core.urls import BadUrl, Url, parse_url
from wearer.errors import Code, Refused, quoted
from wearer.native.net.proxies import leads_inside
from wearer.native.places import path_of
from wearer.site.attachments import MAX_ATTACHMENT, File, attachment


def imported(card: Card, shell: Shell, transport: Transport) -> tuple[Json, list[File]]:
    """The card's fields, and the files that they now point to."""
    shell.verify(card)
    files = {"url": File(f"{safe_id(card.id)}.wasm", shell.data)}
    for key in LINKS:
        if address := as_text(card.extras.get(key)):
            try:
                file = _fetched(card, urljoin(card.source, address), transport)
            except (NoResponse, ValueError) as error:
                raise Refused(
                    Code.LINK_UNREACHABLE,
                    f"The card's `{key}`, {quoted(address)}, cannot be copied: {error}. "
                    "Tell its publisher, or add a copy of the card without that key.",
                ) from None
            files[key] = attachment(key, file, card)
    # The author's own keys stay even when empty, as a signature covers them.
    fields = {
        key: value for key, value in card.to_json().items() if key in card.extras or value not in (None, "")
    }
    links = {key: quote(file.name) for key, file in files.items()}
    row = with_track_record({"id": card.id} | fields | links, None)
    return with_earlier(row, {}, {}), list(files.values())


def _fetched(card: Card, address: str, transport: Transport) -> File:
    """What is copied will be published, so a card must not reach into its reader's disk or network."""

    def hop(url: Url) -> Request:
        is_own = any(own.startswith(f"{url.origin}/") for own in (card.source, card.shell_url))
        if not is_own and (url.origin.is_private or leads_inside(url.origin)):
            raise BadUrl("it is on a private host that is not the card's own")
        return Request(str(url), limit=MAX_ATTACHMENT, timeout=600)

    local = address.startswith("file:") and _lies_with(card, address)
    first = Request(address, limit=MAX_ATTACHMENT) if local else hop(parse_url(address))
    response = follow(transport, first, hop)
    if not response.ok:
        raise BadUrl(f"it answered HTTP {response.status}")
    return File(unquote(urlsplit(address).path.rpartition("/")[2]), response.body)


def _lies_with(card: Card, address: str) -> bool:
    # Pasted JSON has the working folder as its source, and no files of its own.
    if card.source.startswith("file:") and not card.source.endswith("/"):
        home = urljoin(card.source, ".." if card.source.endswith("/api/functions") else ".")
        path, folder = path_of(address), path_of(home)
        # On Windows, even resolving a path on another server would log in to it.
        if path.drive == folder.drive and path.resolve().is_relative_to(folder.resolve()):
            return True
    raise BadUrl("it is a file outside the card's own folder")
