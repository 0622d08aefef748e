"""Who may use the companion: the site's own page, or a program here, with this start's token."""

import secrets
from email.message import Message

from wearer.companion.reply import Rejected
from wearer.core.text import encode
from wearer.core.urls import Origin


class Gate:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(32)

    def admit(self, headers: Message, port: int) -> None:
        own = f"http://{headers.get('host', '').lower()}"
        # A stranger's name can be made to resolve to loopback. Its page is then same-origin with us.
        if own not in (str(Origin("http", name, port)) for name in ("127.0.0.1", "localhost")):
            raise Rejected(403, f"The companion answers only as 127.0.0.1:{port}. Use that address.")
        origin, site = headers.get("origin", own), headers.get("sec-fetch-site")
        # Under a no-referrer policy, some browsers call their own origin "null".
        hidden = origin == "null" and site == "same-origin"
        if site not in (None, "same-origin") or not (origin == own or hidden):
            raise Rejected(403, "The companion serves only its own site. Open the address that it printed.")
        if not secrets.compare_digest(
            encode(headers.get("authorization", "")), encode(f"Bearer {self.token}")
        ):
            raise Rejected(
                401,
                "The companion's token is missing or out of date. Open the address that it printed.",
            )
