"""Allow, ask or deny: for each import, and for each granted host."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from wearer.cards.card import Card
from wearer.errors import Code, Paused, WrongCall
from wearer.policy.grants import Host, wearers_host
from wearer.ports import now_ms
from wearer.shapes.hermits import Capability
from wearer.shapes.needs import Ask
from wearer.shapes.options import Mode, RememberedGrant
from wearer.shells.signatures import CAPABILITIES

MODES = get_args(Mode)
DENIED = "denied by the wearer"
_DECISIONS = {"once": "approved once", "run": "approved for this run", "remember": "approved and remembered"}


class Permit(NamedTuple):
    granted: bool
    why: str  # for the receipt


class Approvals:
    """A scope is "infer", "query", or a granted host."""

    def __init__(
        self,
        policy: object,
        hosts: Sequence[Host],
        remembered: Sequence[RememberedGrant],
        card: Card,
        private: bool = False,
    ) -> None:
        """With `private`, a URL could carry off the wearer's own material, so the default is to ask."""
        if not isinstance(policy, dict | None) or any(mode not in MODES for mode in (policy or {}).values()):
            raise WrongCall('`approvals` must map imports and hosts to "allow", "ask" or "deny".')
        self._modes = {key: mode for key, mode in (policy or {}).items() if key in CAPABILITIES}
        named = {wearers_host(key): mode for key, mode in (policy or {}).items() if key not in CAPABILITIES}
        # A host named here becomes a scope of its own, but only inside what was granted.
        self.hosts = list(
            dict.fromkeys([*hosts, *(h for h in named if any(each.includes(h) for each in hosts))])
        )
        otherwise = self._modes.get("http_get", "ask" if private else "allow")
        for host in self.hosts:
            wider = [each for each in named if each.includes(host)]
            closest = max(wider, key=lambda each: (len(each.origin.host), each == host), default=None)
            self._modes[str(host)] = named[closest] if closest else otherwise
        self._card = card
        self._for_this_run: set[str] = set()
        # The receipt for each scope that has been remembered. Whether it still is, only the host knows.
        # None is ever taken out, as a call that begins again must raise the same needs.
        self._remembered = dict.fromkeys(self._scopes_in(remembered), "a remembered approval")

    def _scopes_in(self, grants: Sequence[RememberedGrant]) -> set[str]:
        own = (grant for grant in grants if grant["hash"] == self._card.content_hash)
        return {grant["scope"] for grant in own if grant["expires"] > now_ms()}

    def _still_remembered(self, scopes: Sequence[str], ask: Ask | None) -> set[str]:
        """The wearer can revoke one at any time, so the host is asked whenever one would decide."""
        deciding = {scope for scope in scopes if scope in self._remembered and not self._standing(scope)}
        if not deciding or ask is None:
            return deciding
        return deciding & self._scopes_in(ask({"kind": "remembered"})["grants"])

    def _standing(self, scope: str) -> Permit | None:
        """What holds for the whole run, if anything does."""
        mode = self._modes.get(scope, "allow")
        if mode != "ask":
            return Permit(True, f"the grant for {scope}") if mode == "allow" else Permit(False, DENIED)
        return Permit(True, _DECISIONS["run"]) if scope in self._for_this_run else None

    def open_hosts(self, ask: Ask | None = None) -> list[Host]:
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
