"""What is paid and what is passed by, and paying as a browser does it: by beginning again after each need."""

import base64
import json
import re
import time

import pytest
from eth_account import Account
from eth_account.messages import encode_typed_data
from werkzeug.test import Client
from x402.mechanisms.evm.default_assets import DEFAULT_ASSETS

from support import x402_seller
from support.hermits import ROOT
from support.l402_seller import L402Seller, invoice
from support.loopback import Reply
from support.x402_seller import NETWORK, PAYEE, PAYER, X402Seller, sign
from wearer.browser.answers import Answers
from wearer.core.imports import l402
from wearer.core.imports import payer as payer_module
from wearer.core.imports.http_get import HttpGet
from wearer.core.imports.payer import Payer
from wearer.core.imports.prices import price
from wearer.core.policy.credentials import read_secrets
from wearer.core.policy.grants import Host
from wearer.core.policy.money import USDC, read_limit
from wearer.core.ports import Need, Request, Response
from wearer.core.urls import parse_url
from wearer.errors import Paused, WearerError
from wearer.native.net.transport import HttpxTransport
from wearer.native.store import ledger

OFFER = {"scheme": "exact", "network": NETWORK, "asset": x402_seller.USDC, "amount": "10000", "payTo": PAYEE}
# A test vector of BOLT 11.
COFFEE = (
    "lnbc2500u1pvjluezpp5qqqsyqcyq5rqwzqfqqqsyqcyq5rqwzqfqqqsyqcyq5rqwzqfqypqdq5xysxxatsyp3k7enxv4jsxqzpuaztrn"
    "wngzn3kdzw5hydlzf03qdgm2hdq27cqv3agm2awhz5se903vruatfhq77w3ls4evs3ch9zw97j25emudupq63nyw24cg27h2rspfj9srp"
)


class Unwinding:
    """A host that answers each need once, and then makes the whole call again."""

    def __init__(self, home, secrets=(), **answers):
        self.needs, self.steps, self._kept = [], [], Answers()
        self._answer = {
            "fetch": lambda need: HttpxTransport().send(Request(need["url"], headers=need["headers"])),
            "ledger": lambda need: ledger.exchange(home, need),
            "payment": lambda need: {"payer": PAYER, "asked": True},
            "signature": lambda need: {"signature": sign(need["typed_data"])},
            **answers,
        }
        secrets, limit = read_secrets(list(secrets)), read_limit({"dollars": "0.025", "sats": 100})
        payer = Payer(limit, secrets, self._kept.ask, {"hash": "run", "origin": None}, self.steps)
        self._http_get = HttpGet(secrets, self, payer)

    def send(self, request):
        return self._kept.ask({"kind": "fetch", "url": request.url, "headers": request.headers})

    def get(self, address):
        url = parse_url(address)
        for _ in range(20):
            try:
                answer = self._http_get.answer(url, [Host(url.origin)])
            except Need as raised:
                self.needs.append(raised.need)
                self._kept.deliver(self._answer[raised.need["kind"]](raised.need))
            else:
                self._kept.clear()
                self.steps.append({"notes": answer.notes, "by": answer.by})
                return answer
        raise AssertionError("Each pass raises other needs")

    def asked(self, kind):
        return [need for need in self.needs if need["kind"] == kind]


def x402_asking(*offers):
    challenge = json.dumps({"x402Version": 2, "accepts": offers})
    return {"payment-required": base64.b64encode(challenge.encode()).decode()}


def l402_asking(bill):
    return {"www-authenticate": f'L402 version="0", token="abc", invoice="{bill}"'}


def test_a_call_that_begins_again_after_each_need_pays_once(home):
    host = Unwinding(home)
    with X402Seller() as seller:
        replies = [host.get(f"{seller.url}/page/{name}").reply for name in "abc"]
    assert replies == ["The page a.", "The page b.", "ERROR: HTTP 402 payment required {}"]
    assert len(seller.authorizations) == len(seller.chain.transfers) == len(host.asked("signature")) == 2
    assert host.steps[0]["notes"]["decision"] == "approved by the wearer"
    assert host.asked("payment")[1]["purchase"] == {
        "currency": "dollars",
        "amount": "$0.01",
        "network": "Base Sepolia (a test network)",
        "test": True,
        "chain_id": 84532,
        "payee": PAYEE,
        "url": f"{seller.url}/page/b",
        "spent": "$0.01",
        "left": "$0.015",
    }


def test_a_call_that_begins_again_pays_one_invoice(home):
    with L402Seller() as seller:
        host = Unwinding(home, invoice=lambda need: {"preimage": seller.pay(need["invoice"]).upper()})
        assert [host.get(f"{seller.url}/{name}").reply for name in "ab"] == ["The page a.", "The page b."]
    assert (len(seller.paid), len(seller.requests)) == (1, 3)


@pytest.mark.parametrize("kind", ["payment", "signature"])
def test_a_wearer_who_declines_or_whose_wallet_fails_spends_nothing(home, serve, kind):
    seller = serve({"/": Reply("", 402, x402_asking(OFFER))})
    declining = Unwinding(home, **{kind: lambda need: {"declined": True}})
    assert declining.get(seller.url).notes["receipt"] == "Not paid, as the wearer declined."
    failing = Unwinding(home, **{kind: lambda need: {"failure": "it is locked"}})
    with pytest.raises(Paused, match="it is locked"):
        failing.get(seller.url)
    assert not [need for need in declining.needs + failing.needs if "write" in need]
    assert len(seller.requests) == 2


PASSED_BY = {
    "is not for an exact amount": x402_asking({**OFFER, "scheme": "upto"}),
    "“eip155:8453” is not an asset": x402_asking({**OFFER, "network": "eip155:8453"}),
    "“None” is not an asset": x402_asking({"scheme": "exact", "asset": [1]}),
    "a transfer by “permit2”": x402_asking({**OFFER, "extra": {"assetTransferMethod": "permit2"}}),
    "“-5” is not an amount": x402_asking({**OFFER, "amount": "-5"}),
    "“0.01” is not an amount": x402_asking({**OFFER, "amount": "0.01"}),
    "is not an address": x402_asking({**OFFER, "payTo": "me"}),
    "$0.025001 is more than the $0.025": x402_asking({**OFFER, "amount": "25001"}),
    "no x402 or L402 challenge": {"payment-required": "é"},
    "names no amount": l402_asking(invoice("lnbc", bytes(32))),
    "has expired": l402_asking(COFFEE),
    "is damaged": l402_asking(COFFEE.replace("2500u", "25n")),
    "invoice is damaged": l402_asking("--help; echo 1"),
    "its invoice is damaged": l402_asking(invoice("lnbc15p", bytes(32))),
    "a network that this wearer does not know": l402_asking(invoice("lnltc10n", bytes(32))),
    "100.1 sat is more than the 100 sat": l402_asking(invoice("lnbc1001n", bytes(32), made=2**34)),
}


@pytest.mark.parametrize("why", PASSED_BY)
def test_what_is_passed_by_says_why(home, serve, why):
    host = Unwinding(home)
    answer = host.get(serve({"/": Reply("", 402, PASSED_BY[why])}).url)
    assert (answer.reply, answer.notes["payment"]) == ("ERROR: HTTP 402 payment required", "not paid")
    assert why in answer.notes["receipt"]
    assert [need["kind"] for need in host.needs] == ["fetch", "ledger"]


def test_nothing_is_paid_over_plain_http_to_another_computer(home):
    host = Unwinding(home, fetch=lambda need: Response(402, need["url"], x402_asking(OFFER), b""))
    assert "over plain http" in host.get("http://seller.invalid/").notes["receipt"]


def test_a_token_does_not_replace_the_wearers_own_authorization(home):
    with L402Seller() as seller:
        host = Unwinding(home, [{"host": seller.url, "header": "authorization", "value": "Bearer mine"}])
        assert "holds the wearer's secret" in host.get(seller.url).notes["receipt"]


def test_the_first_payable_offer_is_signed_for_our_own_domain_and_a_short_time(home, serve):
    greedy = {**OFFER, "maxTimeoutSeconds": 10**9, "extra": {"name": "Other", "version": "9"}}
    seller = serve({"/": Reply("", 402, x402_asking({**OFFER, "scheme": "upto"}, greedy))})
    host = Unwinding(home)
    assert host.get(seller.url).notes["payment"] == "unknown"
    [data] = [need["typed_data"] for need in host.asked("signature")]
    assert (data["domain"]["name"], data["domain"]["version"]) == ("USDC", "2")
    assert int(data["message"]["validBefore"]) <= time.time() + 600


def test_version_1_is_answered_in_its_own_words(home, serve):
    offer = {**OFFER, "network": "base-sepolia", "maxAmountRequired": "5000"}
    receipt = base64.b64encode(
        json.dumps({"success": True, "transaction": "0x" + "ab" * 32}).encode()
    ).decode()

    def sell(seen):
        if "x-payment" in seen.headers:
            return Reply("The page.", headers={"x-payment-response": receipt})
        return Reply({"x402Version": 1, "accepts": [offer]}, 402)

    seller, host = serve({"/": sell}), Unwinding(home)
    answer = host.get(seller.url)
    assert (answer.reply, answer.notes["payment"], answer.notes["amount"]) == ("The page.", "paid", 5000)
    sent = json.loads(base64.b64decode(seller.requests[1].headers["x-payment"]))
    payload = sent.pop("payload")
    assert sent == {"x402Version": 1, "scheme": "exact", "network": "base-sepolia"}
    signed = {**host.asked("signature")[0]["typed_data"], "message": payload["authorization"]}
    assert (
        Account.recover_message(encode_typed_data(full_message=signed), signature=payload["signature"])
        == PAYER
    )


def test_our_assets_are_those_of_the_official_package():
    for usdc in USDC:
        entry = {
            "asset": usdc.address,
            "name": usdc.signing_name,
            "version": "2",
            "decimals": 6,
            "symbol": "USDC",
        }
        assert entry in DEFAULT_ASSETS[f"eip155:{usdc.chain_id}"]


@pytest.mark.parametrize("bill", [COFFEE, COFFEE.upper()], ids=["lower", "upper"])
def test_an_invoice_is_read_as_its_specification_reads_it(bill):
    [offer] = l402.offers(Response(402, "", l402_asking(bill), b""), "a seller", now=1496314658)
    assert (offer.amount, offer.expires, offer.test) == (250_000_000, 1496314658 + 60, False)
    assert offer.payment_hash == "00010203040506070809" * 3 + "0102"


@pytest.mark.parametrize(
    ("prefix", "words"),
    [
        ("lnbc1500n", "150 sat"),
        ("lnbc11", "1,100,000,000 sat"),
        ("lnbc", "any amount"),
        ("lnbcrt10p", "0.001 sat on Lightning regtest (a test network)"),
        ("lntbs1u", "100 sat on Lightning signet (a test network)"),
        ("lntb1m", "100,000 sat on Lightning testnet (a test network)"),
    ],
)
def test_a_price_names_a_test_network(prefix, words):
    assert price(Response(402, "", l402_asking(invoice(prefix, bytes(32))), b"")) == f"{words} (L402)"


@pytest.mark.parametrize(
    ("given", "millionths"),
    [(0.29, 290_000), (" $.5 ", 500_000), (2, 2_000_000), (1e-5, 10), ("0.0000019", 1)],
)
def test_a_limit_is_exact_and_never_rounded_up(given, millionths):
    assert read_limit({"dollars": given}).most == {"dollars": millionths}


@pytest.mark.parametrize("given", ["", "1,5", -1, "1e3", float("inf"), float("nan"), True, "1000001", "٣"])
def test_a_limit_that_could_be_misread_is_refused(given):
    with pytest.raises(WearerError, match="is not a spending limit"):
        read_limit({"dollars": given})


def test_the_seller_in_the_docs_can_be_paid_from_a_page(home, serve):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/payments.md").read_text(), re.DOTALL)
    chain = x402_seller.Chain()
    names = {"__name__": "seller", "address": PAYEE, "facilitator": x402_seller.facilitator_on(chain)}
    exec(code, names)
    client, replies = Client(names["application"]), []

    def sell(seen):
        replies.append(client.get(seen.target, headers=seen.headers))
        return Reply(
            replies[-1].text, replies[-1].status_code, {k.lower(): v for k, v in replies[-1].headers}
        )

    assert Unwinding(home).get(serve({"*": sell}).url + "/tides").reply == "High water at 06:12."
    assert len(chain.transfers) == 1
    for reply, status in zip([*replies, client.options("/tides")], (402, 200, 200), strict=True):
        assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (status, "*")


class Clock:
    """Starts in the past, so that the seller's real clock reads `behind` seconds later."""

    def __init__(self, monkeypatch, behind):
        self.now = time.time() - behind
        monkeypatch.setattr(payer_module, "now_ms", lambda: int(1000 * self.now))

    def signer(self, *delays):
        delays = iter(delays)

        def slowly(need):
            self.now += next(delays)
            return {"signature": sign(need["typed_data"])}

        return slowly


def spent(home):
    return ledger.exchange(home, {"account": "run run", "run": "run"})["spent"]


@pytest.mark.parametrize("delays", [(400, 5), (296, 0), (400, 400), (4000, 700, 5)])
def test_a_late_signature_is_made_again_and_paid_once(home, monkeypatch, delays):
    host = Unwinding(home, signature=Clock(monkeypatch, sum(delays)).signer(*delays))
    with X402Seller() as seller:
        answer = host.get(f"{seller.url}/page/a")
    assert (answer.reply, answer.notes["payment"]) == ("The page a.", "paid")
    assert len(seller.authorizations) == len(seller.chain.transfers) == len(host.asked("payment")) == 1
    assert len({need["typed_data"]["message"]["nonce"] for need in host.asked("signature")}) == 1
    assert spent(home) == {"dollars": 10_000}


def test_signatures_that_are_all_late_pause_the_run_and_spend_nothing(home, monkeypatch):
    host = Unwinding(home, signature=Clock(monkeypatch, 2100).signer(700, 700, 700))
    with X402Seller() as seller, pytest.raises(Paused, match="too late"):
        host.get(f"{seller.url}/page/a")
    assert (seller.authorizations, spent(home)) == ([], {})


def test_a_late_signature_at_a_second_try_is_made_again_too(home, monkeypatch):
    host = Unwinding(home, signature=Clock(monkeypatch, 400).signer(0, 400, 0))
    with X402Seller() as seller:
        seller.routes["/page/a"] = lambda seen: Reply("", 503) if seller.authorizations else seller.sell(seen)
        assert host.get(f"{seller.url}/page/a").notes["payment"] == "unknown"
        seller.routes.pop("/page/a")
        assert host.get(f"{seller.url}/page/a").reply == "The page a."
    assert [need["again"] for need in host.asked("signature")] == [False, True, False]
    assert (len(seller.chain.transfers), spent(home)) == (1, {"dollars": 10_000})


def test_an_invoice_that_expires_before_it_is_approved_spends_nothing(home, monkeypatch):
    clock = Clock(monkeypatch, 0)

    def approve(need):
        clock.now += 4000
        return {"payer": "", "asked": True}

    with L402Seller() as seller, pytest.raises(Paused, match="expired"):
        Unwinding(home, payment=approve).get(seller.url)
    assert (seller.paid, spent(home)) == ([], {})
