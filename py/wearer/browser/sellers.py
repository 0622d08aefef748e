"""Finds out, before any money moves, whether a browser would let a payment reach its seller."""

from wearer.core.imports.http_get import TIMEOUT_SECONDS
from wearer.core.imports.offers import PassedBy
from wearer.core.ports import NoResponse, Request, Transport
from wearer.core.shapes.payments import Currency, Purchase
from wearer.core.urls import parse_url

_HEADERS: dict[Currency, tuple[str, ...]] = {
    "dollars": ("PAYMENT-SIGNATURE", "X-PAYMENT"),
    "sats": ("Authorization",),
}


def require_payable_from_page(purchase: Purchase, transport: Transport) -> None:
    """Only a request with the header sets off the preflight, so one is sent with the header empty."""
    url, names = purchase["url"], _HEADERS[purchase["currency"]]

    def blocked(headers: dict[str, str]) -> bool:
        reach = (str(parse_url(url).origin),)
        try:
            transport.send(Request(url, headers=headers, timeout=TIMEOUT_SECONDS, reach=reach))
        except NoResponse as error:
            return error.kind == "blocked"
        return False

    if all(blocked({name: ""}) for name in names) and not blocked({}):
        raise PassedBy(
            f"the seller's CORS headers do not let a page send {' or '.join(names)}. "
            "Ask the seller to allow that, or pay from a terminal"
        )
