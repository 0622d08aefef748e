"""The facts that a wearer consents to, gathered from a verified card and shell."""

from wearer.core.cards.card import EARLIER_CARDS, Card, covered
from wearer.core.policy.budget import RANGES, Budget, suggestions
from wearer.core.policy.credentials import asks_for_secret_as_text, describe_need
from wearer.core.policy.grants import declared_hosts
from wearer.core.shapes.hermits import Sheet
from wearer.core.shells.python import looks_like_python
from wearer.core.shells.shell import Shell
from wearer.core.text import as_text
from wearer.errors import quoted


def stated_price(card: Card) -> str:
    """A sentence, or nothing. A card's price is for reading, and decides nothing."""
    price = next((as_text(value).strip() for key, value in card.extras.items() if key.lower() == "price"), "")
    return price and f"Its publisher gives the price as {quoted(price)}. Nothing checks that."


def describe(card: Card, shell: Shell) -> Sheet:
    shell.verify(card)
    fetches = "http_get" in shell.capabilities
    hosts, complete = declared_hosts(card) if fetches else ([], True)
    secrets = [describe_need(need) for need in card.secrets[:20]]
    # Without http_get, the only way for a secret to be of use to it is as text.
    wanted_as_text = any(need["as_text"] or not fetches for need in secrets)
    # Beside "signed by", nothing may pass for the signer's word that is not.
    extras = covered(card.extras) if card.signer else card.extras
    return {
        "card": card.to_json(),
        "source": card.source,
        "signer": card.signer,
        "provenance": bool(card.source),
        "size": len(shell.data),
        "python": looks_like_python(shell.data),
        "capabilities": list(shell.capabilities),
        "imports": [f"{item.module}.{item.name}" for item in shell.layout.imports],
        "extras": {key: value for key, value in extras.items() if key != EARLIER_CARDS},
        "hosts": [
            {"host": str(host), "private": host.origin.is_private, "suggested": not host.origin.is_private}
            for host in hosts
        ],
        "hosts_complete": complete,
        "secrets": secrets,
        "wants_secret_as_text": wanted_as_text
        or asks_for_secret_as_text(f"{card.invocation}\n{card.interface}"[:20_000]),
        "takes_follow_ups": card.takes_follow_ups,
        "takes_notes": card.takes_notes,
        "inputs": card.inputs,
        "asks": card.asks,
        "example_dataset": card.link("example_dataset"),
        "recording": card.link("recording"),
        "budget": {"defaults": Budget().to_json(), "suggested": suggestions(card.budget), "ranges": RANGES},
    }
