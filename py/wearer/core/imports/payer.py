"""Pays for a 402 within the wearer's limit, and never twice. docs/payments.md has the rules.

In a browser a call begins again after each need, and must then raise the same needs. So what a call draws
from the clock or by chance is kept for it, and what it learns takes effect only at the next step.
"""

import contextlib
import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wearer.core.imports import l402, x402
from wearer.core.imports.l402 import L402Offer
from wearer.core.imports.offers import Offer, PassedBy
from wearer.core.imports.x402 import X402Offer
from wearer.core.policy.credentials import Secrets
from wearer.core.policy.ledger import Ledger
from wearer.core.policy.money import Limit, in_words
from wearer.core.ports import NoResponse, Response, now_ms
from wearer.core.shapes.needs import Ask
from wearer.core.shapes.payments import Intent, Paying, Purchase
from wearer.core.shapes.records import Notes, Start, Step
from wearer.core.urls import Origin, Url, parse_url
from wearer.errors import Code, Paused, quoted

Headers = Mapping[str, str]
Send = Callable[[Headers], Response]  # requests the hermit's URL, with these headers for its origin alone

_SECONDS_TO_SETTLE = 15
_MOST_SIGNINGS = 3
_SHORTEST_MASKED = 16  # a shorter token would be found in any page
_ANEW = "Rewind to this step to buy it anew"


class _Token(NamedTuple):
    header: Headers
    intent: str


@dataclass
class _Call:
    step: int
    tokens: dict[Origin, _Token]  # as they were when it began
    learnt: dict[Origin, _Token] = field(default_factory=dict)
    nonce: str = field(default_factory=lambda: os.urandom(32).hex())
    times: dict[str, int] = field(default_factory=dict)

    def time_of(self, moment: str) -> int:
        return self.times.setdefault(moment, now_ms() // 1000)


class Payer:
    def __init__(self, limit: Limit, secrets: Secrets, ask: Ask, start: Start, steps: Sequence[Step]) -> None:
        """`steps` is the journal's own list, which grows."""
        self.limit, self.secrets, self.ask = limit, secrets, ask
        self.bought: set[str] = set()  # the invoices that were paid since the run was last resumed
        self._start, self._steps = start, steps
        self._call = _Call(0, {})

    def fetch(self, url: Url, send: Send, receipt: Notes) -> Response:
        """Fills in `receipt`, even if it raises."""
        if self._call.step != len(self._steps) + 1:
            self.bought |= {token.intent for token in self._call.learnt.values()}
            self._call = _Call(len(self._steps) + 1, self._call.tokens | self._call.learnt)
        token = self._call.tokens.get(url.origin)
        response = send(token.header if token else {})
        if token and response.status == 401:
            response = send({})
        elif token and response.status != 402:
            receipt.update({"payment": "token reused", "receipt": "Used the token that this run had bought."})
        if response.status != 402:
            return response
        try:
            return _Sale(self, self._call, url, send, receipt).make(response)
        except PassedBy as why:
            if "payment" not in receipt:
                receipt.update({"payment": "not paid", "receipt": f"Not paid, as {why}."})
            return response

    def own_steps(self) -> Sequence[Step]:
        """A rewound run has a limit of its own, so the steps that it took over do not count."""
        origin = self._start["origin"]
        return self._steps[origin["step"] - 1 :] if origin else self._steps

    def ledger(self) -> Ledger:
        receipts = [step["notes"] for step in self.own_steps()]
        return Ledger(self.ask, self.limit.account, self._start["hash"], receipts)


class _Sale:
    """One pass at one 402. Its methods raise PassedBy."""

    def __init__(self, payer: Payer, call: _Call, url: Url, send: Send, receipt: Notes) -> None:
        self._payer, self._call, self._url, self._send, self._receipt = payer, call, url, send, receipt
        self._url_hash = hashlib.sha256(str(url).encode()).hexdigest()
        self._ledger = payer.ledger()

    def make(self, challenge: Response) -> Response:
        origin, asking = self._url.origin, parse_url(challenge.url).origin
        if asking != origin:
            raise PassedBy(f"the price came from {asking}, after a redirect")
        if origin.scheme != "https" and not origin.is_loopback:
            raise PassedBy("over plain http, anyone on the way could change the payee")
        offers = [*x402.offers(challenge), *l402.offers(challenge, str(origin), self._call.time_of("offer"))]
        tokens = (offer.token for offer in offers if isinstance(offer, L402Offer))
        self._payer.secrets.hide(token for token in tokens if len(token) >= _SHORTEST_MASKED)
        if earlier := self._undelivered():
            return self._try_again(earlier, offers)
        offer = self._first_payable(offers)
        agreed = self._payer.ask({"kind": "payment", "purchase": self._purchase(offer)})
        if "failure" in agreed:
            raise _wallet_failed(agreed["failure"])
        if "declined" in agreed:
            raise PassedBy("the wearer declined")
        decision = "approved by the wearer" if agreed["asked"] else "within the wearer's limit"
        if isinstance(offer, L402Offer):
            if offer.expires <= self._call.time_of("agreed"):
                raise _too_late("The invoice expired before it was approved")
            return self._pay_invoice(offer, self._intent(offer, offer.payment_hash, offer.expires, decision))
        if not x402.ADDRESS.fullmatch(agreed["payer"]):
            raise _wallet_failed("it gave no address")
        intent = self._intent(offer, self._call.nonce, 0, decision)
        intent["payer"] = agreed["payer"]
        # A signature that is never sent spends nothing, so one that is refused or late is not in the ledger.
        intent, header = self._sign_in_time(offer, intent, again=False)
        self._record(offer, intent)
        return self._deliver(intent, header)

    def _undelivered(self) -> Intent | None:
        """An earlier payment for this URL whose goods no earlier step holds."""
        for intent in self._ledger.intents:
            delivered = intent["delivered"]
            if intent["url_hash"] == self._url_hash and (delivered is None or delivered >= self._call.step):
                return intent
        return None

    def _first_payable(self, offers: Sequence[X402Offer | L402Offer | PassedBy]) -> X402Offer | L402Offer:
        reasons = []
        for offer in offers:
            try:
                if isinstance(offer, PassedBy):
                    raise offer
                self._require_payable(offer)
            except PassedBy as why:
                reasons.append(str(why))
            else:
                return offer
        unread = "it has no x402 or L402 challenge that can be read"
        raise PassedBy("; and ".join(list(dict.fromkeys(reasons))[:3]) or unread)

    def _require_payable(self, offer: Offer) -> None:
        if offer.currency not in self._payer.limit.most:
            raise PassedBy(f"the wearer has set no limit in {offer.currency}")
        if offer.amount > (left := self._left(offer)):
            amount, rest = in_words(offer.amount, offer.currency), in_words(left, offer.currency)
            raise PassedBy(f"{amount} is more than the {rest} that is left of the limit")
        if isinstance(offer, L402Offer):
            self._require_new_token(offer)

    def _require_new_token(self, offer: L402Offer) -> None:
        origin, intents = str(self._url.origin), self._ledger.intents
        if "authorization" in map(str.lower, self._payer.secrets.attach(self._url)[1]):
            raise PassedBy("L402 needs the Authorization header, which holds the wearer's secret")
        if any(intent["id"] == offer.payment_hash for intent in intents):
            raise PassedBy("this run has already paid that invoice")
        paid = {each["id"] for each in intents if (each["currency"], each["origin"]) == ("sats", origin)}
        for step in self._payer.own_steps():
            if (step["notes"].get("currency"), step["by"]) == ("sats", origin):
                paid.add(step["notes"].get("payment_id", ""))
        if paid - self._payer.bought:
            raise PassedBy(
                f"this run has already spent on a token from this host, and does not hold it. {_ANEW}"
            )

    def _left(self, offer: Offer) -> int:
        return max(0, self._payer.limit.most.get(offer.currency, 0) - self._ledger.spent(offer.currency))

    def _purchase(self, offer: Offer) -> Purchase:
        return {
            "currency": offer.currency,
            "amount": in_words(offer.amount, offer.currency),
            "network": offer.network,
            "test": offer.test,
            "chain_id": offer.usdc.chain_id if isinstance(offer, X402Offer) else None,
            "payee": offer.payee,
            "url": str(self._url),
            "spent": in_words(self._ledger.spent(offer.currency), offer.currency),
            "left": in_words(self._left(offer), offer.currency),
        }

    def _intent(self, offer: Offer, intent_id: str, valid_before: int, decision: str) -> Intent:
        return {
            "id": intent_id,
            "currency": offer.currency,
            "amount": offer.amount,
            "network": offer.network,
            "payee": offer.payee,
            "payer": "",
            "origin": str(self._url.origin),
            "url_hash": self._url_hash,
            "valid_before": valid_before,
            "decision": decision,
            "transaction": "",
            "delivered": None,
        }

    def _record(self, offer: Offer, intent: Intent) -> None:
        def check() -> None:
            if self._undelivered():
                raise Paused(Code.RUN_BUSY, "This run is paying for this step elsewhere. Let it go on there.")
            self._require_payable(offer)

        self._ledger.add(intent, check)
        self._note(intent)

    def _sign_in_time(self, offer: X402Offer, intent: Intent, again: bool) -> tuple[Intent, Headers]:
        """The deadline is part of what is signed, and may pass while a person reads it. The nonce stays."""
        now, seconds = self._call.time_of("signing"), offer.seconds
        for attempt in range(_MOST_SIGNINGS):
            if intent["valid_before"] < now + _SECONDS_TO_SETTLE:
                intent = {**intent, "valid_before": now + seconds}
            header = self._sign(offer, intent, again and not attempt)
            asked, now = now, self._call.time_of(f"signed {attempt}")
            if intent["valid_before"] >= now + _SECONDS_TO_SETTLE:
                return intent, header
            seconds = min(offer.seconds + now - asked, x402.LONGEST_SECONDS)
        raise _too_late(f"The payment was signed {_MOST_SIGNINGS} times, each too late for its deadline")

    def _sign(self, offer: X402Offer, intent: Intent, again: bool) -> Headers:
        purchase, typed_data = self._purchase(offer), offer.typed_data(intent)
        signed = self._payer.ask(
            {"kind": "signature", "purchase": purchase, "typed_data": typed_data, "again": again}
        )
        if "declined" in signed:
            raise PassedBy("the wearer declined")
        if "failure" in signed:
            raise _wallet_failed(signed["failure"])
        if not x402.SIGNATURE.fullmatch(signed["signature"]):
            raise _wallet_failed("it gave no signature")
        header = offer.header(intent, signed["signature"])
        self._payer.secrets.hide([signed["signature"][2:], *(value.rstrip("=") for value in header.values())])
        return header

    def _try_again(self, intent: Intent, offers: Sequence[Offer | PassedBy]) -> Response:
        """USDC takes each nonce of a payer once, so it is safe to sign and send it again."""
        terms = intent["amount"], intent["network"], intent["payee"]
        same = (o for o in offers if isinstance(o, X402Offer) and (o.amount, o.network, o.payee) == terms)
        self._note(intent, f" This was an earlier try, and nothing more was paid. {_ANEW}.")
        if "dollars" not in self._payer.limit.most or not (offer := next(same, None)):
            raise PassedBy("it was paid for before")
        return self._deliver(*self._sign_in_time(offer, intent, again=True))

    def _pay_invoice(self, offer: L402Offer, intent: Intent) -> Response:
        purchase = self._purchase(offer)
        self._record(offer, intent)
        paid = self._payer.ask({"kind": "invoice", "purchase": purchase, "invoice": offer.invoice})
        if "failure" in paid or not (preimage := offer.preimage_in(paid["preimage"])):
            why = paid.get("failure", "it gave no preimage that fits the invoice")
            self._note(intent, f" The wallet failed: {quoted(why, 200)}.")
            raise PassedBy("the wallet failed")
        self._payer.secrets.hide([preimage])
        self._call.learnt[self._url.origin] = _Token(offer.header(preimage), intent["id"])
        return self._deliver({**intent, "transaction": offer.payment_hash}, offer.header(preimage))

    def _deliver(self, intent: Intent, header: Headers) -> Response:
        self._note(intent)
        try:
            response = self._send(header)
        except NoResponse as error:
            if error.kind == "too_large":
                raise
            response = self._send(header)
        intent = {**intent, "transaction": intent["transaction"] or x402.transaction(response)}
        said = self._payer.secrets.mask(x402.objection(response))
        refusal = f" The seller answered {response.status}{f': {quoted(said)}' if said else ''}."
        self._note(intent, "" if response.ok else refusal)
        # It counts as spent already, and what was paid for must not be lost for want of this.
        with contextlib.suppress(Paused):
            self._ledger.conclude(
                intent["id"], intent["transaction"], self._call.step if response.ok else None
            )
        return response

    def _note(self, intent: Intent, remark: str = "") -> None:
        outcome: Paying = "paid" if intent["transaction"] else "unknown"
        what = f"{in_words(intent['amount'], intent['currency'])} to {intent['payee']} on {intent['network']}"
        words = f"Paid {what}." if outcome == "paid" else f"May have paid {what}, which counts as spent."
        self._receipt.update(
            {
                "payment": outcome,
                "receipt": words + remark,
                "payment_id": intent["id"],
                "currency": intent["currency"],
                "amount": intent["amount"],
                "network": intent["network"],
                "payee": intent["payee"],
                "decision": intent["decision"],
                "transaction": intent["transaction"],
            }
        )


def _too_late(what: str) -> Paused:
    return Paused(Code.WALLET_FAILED, f"{what}. Nothing was sent. Resume to try again.")


def _wallet_failed(why: str) -> Paused:
    return Paused(
        Code.WALLET_FAILED, f"The wallet failed: {quoted(why, 200)}. Nothing was sent. Resume to try again."
    )
