"""Allow, ask or deny: for each import, and for each granted host."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

from wearer.core.cards.card import Card
from wearer.core.policy.grants import Host, wearers_host
from wearer.core.shapes.hermits import Capability
from wearer.core.shapes.needs import Ask
from wearer.core.shapes.options import Mode, RememberedGrant
from wearer.core.shells.signatures import CAPABILITIES
from wearer.errors import Code, Paused, WrongCall

MODES = get_args(Mode)  # from the laxest
DENIED = "denied by the wearer"
_DECISIONS = {"once": "approved once", "run": "approved for this run", "remember": "approved and remembered"}


class Permit(NamedTuple):
    granted: bool
    why: str  # for the receipt


class Scopes(NamedTuple):
    """A scope is an import's name, or a granted host."""

    hosts: Sequence[Host]
    modes: Mapping[str, Mode]


def read_modes(given: object) -> dict[str, Mode]:
    if not isinstance(given, dict | None) or any(mode not in MODES for mode in (given or {}).values()):
        raise WrongCall('`approvals` must map imports and hosts to "allow", "ask" or "deny".')
    return {
        key if key in CAPABILITIES else str(wearers_host(key)): mode for key, mode in (given or {}).items()
    }


def modes_over(below: Mapping[str, Mode], above: Mapping[str, Mode]) -> dict[str, Mode]:
    """A later word on all web requests is not undone by an earlier and laxer one on a single host."""
    least = MODES.index(above.get("http_get", "allow"))
    kept = {key: mode for key, mode in below.items() if key in CAPABILITIES or MODES.index(mode) >= least}
    return kept | dict(above)


def scopes_of(
    named: Mapping[str, Mode], imports: Sequence[Capability], granted: Sequence[Host], private: bool
) -> Scopes:
    """With `private`, a URL could carry off the wearer's own material, so a host's default is to ask."""
    modes: dict[str, Mode] = {
        name: named.get(name, "ask" if private and name == "http_get" else "allow") for name in imports
    }
    for_hosts = {wearers_host(key): mode for key, mode in named.items() if key not in CAPABILITIES}
    # A host named here becomes a scope of its own, but only inside what was granted.
    inside = [host for host in for_hosts if any(each.includes(host) for each in granted)]
    hosts = list(dict.fromkeys([*granted, *inside]))
    for host in hosts:
        wider = [each for each in for_hosts if each.includes(host)]
        closest = max(wider, key=lambda each: (len(each.origin.host), each == host), default=None)
        modes[str(host)] = for_hosts[closest] if closest else modes["http_get"]
    return Scopes(hosts, modes)


def still_remembered(grants: Sequence[RememberedGrant], card: Card) -> dict[str, int]:
    """For each scope, until when. The host that stores them gives only those that have not run out."""
    return {grant["scope"]: grant["expires"] for grant in grants if grant["hash"] == card.content_hash}


class Approvals:
    def __init__(self, scopes: Scopes, remembered: Sequence[RememberedGrant], card: Card) -> None:
        self.hosts, self._modes = scopes
        self._card = card
        self._for_this_run: set[str] = set()
        # The receipt for each scope that has been remembered. Whether it still is, only the host knows.
        # None is ever taken out, as a call that begins again must raise the same needs.
        self._remembered = dict.fromkeys(still_remembered(remembered, card), "a remembered approval")

    def _still_remembered(self, scopes: Sequence[str], ask: Ask) -> set[str]:
        """The wearer can revoke one at any time, so the host is asked whenever one would decide."""
        deciding = {scope for scope in scopes if scope in self._remembered and not self._standing(scope)}
        if not deciding:
            return deciding
        return deciding & still_remembered(ask({"kind": "remembered"})["grants"], self._card).keys()

    def _standing(self, scope: str) -> Permit | None:
        """What holds for the whole run, if anything does."""
        mode = self._modes[scope]
        if mode != "ask":
            return Permit(True, f"the grant for {scope}") if mode == "allow" else Permit(False, DENIED)
        return Permit(True, _DECISIONS["run"]) if scope in self._for_this_run else None

    def open_hosts(self, ask: Ask) -> list[Host]:
        """Where a redirect may lead unasked. A wildcard with a closed host inside it cannot be walled."""
        remembered = self._still_remembered([str(host) for host in self.hosts], ask)
        closed = [
            host
            for host in self.hosts
            if not (self._standing(str(host)) or Permit(str(host) in remembered, "")).granted
        ]
        return [host for host in self.hosts if not any(host.includes(each) for each in closed)]

    def check(self, capability: Capability, scope: str, request: str, ask: Ask) -> Permit:
        if standing := self._standing(scope):
            return standing
        if self._still_remembered([scope], ask):
            return Permit(True, self._remembered[scope])
        answer = ask(
            {
                "kind": "approval",
                "import": capability,
                "scope": scope,
                "request": request,
                "card": self._card.id,
                "hash": self._card.content_hash,
            }
        )
        decision = str(answer.get("decision"))
        if decision == "deny":
            return Permit(False, DENIED)
        if decision not in _DECISIONS:
            why = answer.get("failure", "nobody gave one")
            raise Paused(
                Code.APPROVAL_NEEDED, f"This {capability} call needs an approval: {why}. Resume to be asked."
            )
        if decision == "run":
            self._for_this_run.add(scope)
        if decision == "remember":
            self._remembered[scope] = _DECISIONS[decision]
        return Permit(True, _DECISIONS[decision])
