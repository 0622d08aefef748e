"""Puts each live call through to its import, if the wearer's grants and approvals let it pass."""

import json
from collections.abc import Callable
from dataclasses import replace

from wearer.core.imports import Answer
from wearer.core.imports.http_get import HttpGet
from wearer.core.policy.approvals import DENIED, Approvals
from wearer.core.policy.grants import Host, covering
from wearer.core.shapes.hermits import Capability, StepKind
from wearer.core.shapes.needs import Ask
from wearer.core.shapes.records import NOT_GRANTED
from wearer.core.urls import BadUrl, parse_url
from wearer.errors import Code, Paused


class Switchboard:
    def __init__(
        self, approvals: Approvals, ask: Ask, http_get: HttpGet, question: Callable[[str], Answer]
    ) -> None:
        self.infer: Callable[[str], Answer] | None = None
        self.query: Callable[[str], Answer] | None = None
        # Asked once a call is let through. Never for a query, as the data may have changed.
        self.reuse: Callable[[StepKind, str], Answer | None] = lambda kind, request: None
        self._approvals = approvals
        self._ask = ask
        self._http_get = http_get
        self._question = question

    def answer(self, capability: StepKind, request: str) -> Answer:
        if capability == "ask":
            return self.reuse(capability, request) or self._question(request)
        if capability == "http_get":
            return self._fetch(request)
        answer = self.infer if capability == "infer" else self.query
        if answer is None:
            return _refusal(capability, "the wearer has attached no data")
        permit = self._approvals.check(capability, capability, request, self._ask)
        if not permit.granted:
            return _refusal(capability, DENIED, DENIED)
        reused = self.reuse(capability, request) if capability == "infer" else None
        return replace(reused or answer(request), allowed=permit.why)

    def _fetch(self, request: str) -> Answer:
        try:
            url = parse_url(request)
        except BadUrl as error:
            return _refusal("http_get", f"this URL cannot be used, as {error}")
        host = covering(self._approvals.hosts, url.origin)
        if host is None:
            return _refusal("http_get", f"{url.origin} is not among the hosts that the wearer allows")
        permit = self._approvals.check("http_get", str(host), str(url), self._ask)
        if not permit.granted:
            return _refusal("http_get", DENIED, DENIED)
        if reused := self.reuse("http_get", request):
            return replace(reused, allowed=permit.why)
        reach = self._approvals.open_hosts(self._ask)
        reach += [] if covering(reach, url.origin) else [Host(url.origin)]
        return replace(self._http_get.answer(url, reach), allowed=permit.why)


def _refusal(capability: Capability, why: str, allowed: str = NOT_GRANTED) -> Answer:
    if capability == "infer":
        # The contract gives infer no way to say no, and an excuse would be taken for an answer.
        raise Paused(
            Code.DENIED, "You did not let this prompt go to the model. Resume if you change your mind."
        )
    error = f"{NOT_GRANTED}: {why}"
    reply = f"ERROR: {error}" if capability == "http_get" else json.dumps({"error": error})
    return Answer(reply, "the wearer", allowed, {"error": True})
