"""The roster: hermits that are verified once, and kept under WEARER_HOME with what they may use."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from wearer.api.answers import require_function
from wearer.api.options import Grants, request_from
from wearer.core.cards import roster
from wearer.core.cards.card import Card, read_card, read_digest, safe_id
from wearer.core.policy.credentials import read_secrets
from wearer.core.policy.grants import Host, covering, wearers_host
from wearer.core.ports import now_ms
from wearer.core.runs.settings import Settings
from wearer.core.runs.terms import merge
from wearer.core.shapes.events import Listener, unheard
from wearer.core.shapes.hermits import Change, Recheck
from wearer.core.shapes.options import BudgetJson, Readings
from wearer.core.shells.shell import Shell
from wearer.errors import Code, Refused, WrongCall, quoted
from wearer.native.data_files import preview
from wearer.native.resolve.hermits import indexes, obtain
from wearer.native.resolve.names import CardName, File, Name, read_name
from wearer.native.resolve.roster import address_again, as_mounted, mount_command
from wearer.native.store.history import Store
from wearer.native.store.mount import Mount, NamedSecret, with_value


def mount(
    card: CardName | None = None,
    *,
    grants: Grants | None = None,
    reading: Readings | None = None,
    secrets: list[NamedSecret] | None = None,
    budget: BudgetJson | None = None,
    index: File | None = None,
    shell: File | bytes | None = None,
    hash: str | None = None,
    on_event: Listener | None = None,
) -> Mount:
    """Verifies a hermit and keeps it, in place of any mount with its id. Raises WearerError.

    A secret has `variable`, the name of an environment variable, where `wear` takes `value`.
    """
    require_function(on_event, "on_event")
    secrets = _checked(secrets)
    wanted = request_from(grants=grants, reading=reading, budget=budget)
    with Store() as store:
        earlier = store.mounts()
        verified, code = obtain(_asked_again(read_name(card, index, shell, hash), store), store)
        if not hash and (replaced := earlier.get(verified.id)):
            advice = f"To take it all the same, run `{mount_command(verified)}` with its grants."
            roster.hold_to_key(verified, {replaced.id: replaced.pin}, advice)
        terms = merge(verified, code, replace(wanted, brain=None, is_draft=True))
        notices = [f"{each} was not granted, as the card does not ask for it." for each in terms.unasked]
        notices += _not_imported(wanted.settings, code) + _replacing(earlier.get(verified.id), verified)
        notices += _never_sent(secrets, terms.hosts)
        if terms.data:
            preview(terms.data, wanted.settings.reading)  # fails now, and not in a run
        entry = Mount(
            id=safe_id(verified.id),  # any other could pass for a path or an address
            hash=verified.content_hash,
            card=verified.to_json(),
            source=verified.source,
            grants={"http_get": list(map(str, terms.hosts)), "query": [file.place for file in terms.data]},
            reading=wanted.settings.reading if terms.data else None,
            secrets=secrets,
            budget=cast(BudgetJson, dict(budget or {})),
            mounted_ms=now_ms(),
        )
        store.mount(entry, code)
    for message in notices:
        (on_event or unheard)({"type": "notice", "message": message})
    return entry


def unmount(id: str) -> None:
    """Its shell goes too, unless a run or another mount has it. Raises WearerError if it is not mounted."""
    with Store() as store:
        if not store.unmount(id):
            raise _not_mounted(id)


def mounted() -> list[Mount]:
    """The roster, oldest first. No index is asked."""
    with Store() as store:
        return list(store.mounts().values())


def mount_of(id: str) -> Mount:
    with Store() as store:
        if entry := store.mounts().get(id):
            return entry
    raise _not_mounted(id)


def recheck(id: str) -> Recheck:
    """What became of a mounted hermit where its card came from. The mount stays as it is."""
    card = _card_of(mount_of(id))
    if card.source.startswith("file:") and card.source.endswith(".py"):
        return {"result": "unreachable", "why": "It was packed from a script.", "update": None}
    # To the rule, a card whose source is the base was pasted.
    return roster.recheck(
        card, indexes(None) if address_again(card) else replace(indexes(None), base=card.source)
    )


def _card_of(entry: Mount) -> Card:
    return read_card(entry.card, entry.source)


def _asked_again(name: Name, store: Store) -> Name:
    """A mounted id is looked up where it came from, as another index may give that id to anybody."""
    kept, entry = as_mounted(name, store)
    if entry is None or name.index:
        return name
    address = address_again(_card_of(entry))
    if address is None or read_digest(name.hash) == entry.hash:
        return kept
    return read_name(address, None, name.shell, name.hash)


def _checked(secrets: list[NamedSecret] | None) -> list[NamedSecret]:
    if not isinstance(secrets, list | None) or not all(
        isinstance(secret, dict)
        and {"host", "variable"} <= secret.keys() <= NamedSecret.__annotations__.keys()
        and isinstance(secret["variable"], str)
        for secret in secrets or ()
    ):
        raise WrongCall(
            "A mount keeps no secret's value. `secrets` must be a list of {host, header | param | basic, "
            "variable}, where `variable` names an environment variable."
        )
    # Each must be set now, or a value that was given by mistake would be stored as a name.
    read_secrets([with_value(secret) for secret in secrets or ()])
    return [secret.copy() for secret in secrets or ()]


def _not_imported(wanted: Settings, shell: Shell) -> list[str]:
    grants = {"http_get": wanted.hosts, "query": wanted.data}
    unused = [name for name, given in grants.items() if given and name not in shell.capabilities]
    return [f"Nothing was granted for {name}, as the hermit does not import it." for name in unused]


def _never_sent(secrets: list[NamedSecret], hosts: Sequence[Host]) -> list[str]:
    origins = [wearers_host(secret["host"]).origin for secret in secrets]
    unused = [origin for origin in origins if not covering(hosts, origin)]
    return [f"The secret for {origin} will not be sent, as that host is not granted." for origin in unused]


def _replacing(earlier: Mount | None, card: Card) -> list[str]:
    if not earlier:
        return []
    changes = [
        f"Since it was last mounted, {in_words(each)}." for each in roster.changes(_card_of(earlier), card)
    ]
    return [warning, *changes] if (warning := roster.key_warning(earlier.signer, card)) else changes


def in_words(change: Change) -> str:
    return f"{change['field']} went from {quoted(change['before'])} to {quoted(change['after'])}"


def _not_mounted(card_id: str) -> Refused:
    return Refused(Code.UNMOUNTED, f"{quoted(card_id)} is not mounted. `wearer roster` lists what is.")
