"""The command by which the person would give a hermit what its card asks for."""

from urllib.parse import quote

from wearer.core.cards.card import Card, is_safe_id
from wearer.core.policy.grants import declared_hosts
from wearer.native.command_lines import command_line
from wearer.native.net.untrusted import is_address
from wearer.native.resolve.hermits import address_of

_HOSTS_SHOWN = 10
ASK_THE_PERSON = (
    "This hermit is not mounted, so it gets no host and no file. If it needs them, show the person the "
    "command in `grant`. It is theirs to judge and run, and not yours."
)


def grant_command(card: Card, name: str, index: str | None) -> str | None:
    """None if it asks for nothing more, or cannot be mounted. No word that a stranger chose is an option."""
    wants = [*_hosts(card), *(["--data", "FILE"] if "query" in card.capabilities else [])]
    if not (wants and is_safe_id(card.id)):
        return None
    if is_address(name):
        where = [quote(name, safe="%/:?#[]@&=+,", errors="replace")]
    else:
        where = [card.id, *(["--index", address_of(index)] if index else [])]
    return command_line(["wearer", "mount", *where, "--hash", card.content_hash, *wants])


def _hosts(card: Card) -> list[str]:
    """As on the consent sheet, a private host is never suggested."""
    if "http_get" not in card.capabilities:
        return []
    public = [str(host) for host in declared_hosts(card)[0] if not host.origin.is_private]
    return [word for host in public[:_HOSTS_SHOWN] or ["HOST"] for word in ("--allow", host)]
