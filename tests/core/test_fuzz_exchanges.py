"""Fuzzes what sellers, models and callers send: a result or one of our own errors, and nothing else."""

import base64
import json

import pytest

from support.fuzzing import bent, fuzz, garbled, mangled, torn
from support.l402_seller import invoice
from support.streams import CALLS, TEXTS
from wearer.core.cards.card import Card
from wearer.core.imports import l402, prices, x402
from wearer.core.imports.infer import Infer
from wearer.core.imports.offers import Offer
from wearer.core.policy.money import USDC, in_words, read_limit
from wearer.core.ports import Ports, Response
from wearer.core.runs.journal import Journal
from wearer.core.steps.explanations import explain
from wearer.core.steps.replies import reply_form, require_fit, written_reply
from wearer.models.choice import read_brain

OFFER = {"scheme": "exact", "network": "eip155:8453", "asset": USDC[0].address, "payTo": "0x" + "ab" * 20}
OFFER |= {"amount": "10000", "maxAmountRequired": "10000", "maxTimeoutSeconds": 60, "extra": {"name": "USDC"}}
FIELDS = {
    "n": {"type": "integer"},
    "x": {"type": "number"},
    "on": {"type": "boolean"},
    "of": {"enum": ["a", 1]},
}
FIELDS |= {"rows": {"type": "array", "items": {"type": "object", "properties": {"s": {"type": "string"}}}}}
TOOL = {"name": "my_count", "parameters": {"type": "object", "properties": FIELDS, "required": ["n"]}}
ASKING = {"messages": [{"role": "user", "content": "Go."}], "tools": [TOOL]}
SETTINGS = {"response_schema": TOOL["parameters"], "temperature": 0.2, "parallel_tool_calls": True}
ARGS = {"n": 2, "x": 1.5, "on": True, "of": "a", "rows": [{"s": "é"}]}
WRITTEN = [
    json.dumps({"function_call": {"name": "my_count", "args": ARGS}}),
    json.dumps({"function_calls": [{"name": "my_count", "args": ARGS}] * 2}),
    f"It is:\n{json.dumps(ARGS)}",
    'So:\n```json\n{"name": "my_count", "arguments": {"n": 2}}\n```',
    '<think>Hm `x`</think>\n<tool_call>{"name": "my_count", "arguments": {"n": 2}}</tool_call><|im_end|>',
    "<tool_call><function=my_count>\n<parameter=n>2</parameter><parameter=x>1.5</parameter></function>",
    "<tool_call>my_count <arg_key>n</arg_key> <arg_value>2</arg_value></tool_call>",
    "[my_count(n=2, of='a', on=True)]",
    '[TOOL_CALLS]my_count[ARGS] {"n": 2}',
    '<|channel|>analysis<|message|>Hm<|end|><|channel|>commentary to=functions.my_count<|message|>{"n": 2}',
    "analysisHm.assistantfinal<|begin_of_box|>It is 2.<|end_of_box|></s>",
]


def asking(pick):
    return ASKING | pick.choice([{}, SETTINGS])


def x402_challenges(pick):
    receipt = {"success": True, "transaction": "0x" + "1" * 64, "errorReason": "no"}
    challenge = {"x402Version": pick.choice([1, 2]), "error": "Pay.", "resource": {}, "accepts": [OFFER]}
    body, headers = mangled(challenge, pick), {}
    for name, value in {"payment-required": body, "payment-response": mangled(receipt, pick)}.items():
        if pick.random() < 0.6:
            value = base64.b64encode(value)
            headers[name] = (torn(value, pick) if pick.random() < 0.1 else value).decode("latin-1")
    response = Response(402, "https://a.test/", headers, body)
    said = [prices.price(response), x402.transaction(response), x402.objection(response)]
    assert all(isinstance(each, str) for each in said)
    signed = []
    for offer in x402.offers(response):
        if isinstance(offer, Offer):
            assert offer.amount > 0 and 30 <= offer.seconds <= 600
            intent = {
                "payer": "",
                "payee": offer.payee,
                "amount": offer.amount,
                "valid_before": 1,
                "id": "00",
            }
            signed += [offer.typed_data(intent), offer.header(intent, "0x")]
    return signed


def _lightning(header):
    response = Response(402, "https://a.test/", {"www-authenticate": header}, b"")
    shown, payable = prices.price(response), []
    for offer in l402.offers(response, "https://a.test", 0):
        if isinstance(offer, Offer):
            assert offer.amount > 0 and len(offer.payment_hash) == 64
            assert all(value.isascii() and value.isprintable() for value in offer.header("00").values())
            payable.append([shown, in_words(offer.amount, "sats"), offer.expires])
    return payable


def l402_challenges(pick):
    bill = invoice("lnbc100n", bytes(32), 1)
    return _lightning(
        garbled(f'LSAT macaroon="AgE=", invoice="{bill}", L402 version=0, token=a, invoice={bill}', pick)
    )


def invoices(pick):
    """With a checksum that holds, to get past it."""

    def bend(groups):
        return [group % 32 for group in torn(bytes(groups), pick)] if pick.random() < 0.7 else groups

    prefix = garbled(pick.choice(["lnbc2500u", "lntb10p", "lnbcrt1m", "lnbc"]), pick)
    return _lightning(f'L402 token="a", invoice="{invoice(prefix, pick.randbytes(32), 1, bend)}"')


def spending_limits(pick):
    given = {
        "dollars": garbled("$12.025", pick),
        "sats": pick.choice([500, 0.5, 1e300, 10**400]),
        "account": "a",
    }
    limit = read_limit(bent(given, pick) if pick.random() < 0.5 else given)
    assert not limit or all(0 < amount <= 10**12 for amount in limit.most.values())
    return limit


def streams(pick):
    kind = pick.choice(list(TEXTS))
    events = pick.choice([TEXTS, CALLS])[kind]
    for _ in range(pick.randint(0, 3)):
        events = bent(events, pick) if isinstance(events, list) else events
    form = pick.choice(["data: {}\n\n", "event: x\r\ndata:{}\r\n\r\n", "{}\n"])
    text = "".join(
        form.format(json.dumps(each)) for each in (events if isinstance(events, list) else [events])
    )

    class Streaming:
        def send(self, request):
            return Response(200, "", {}, (garbled(text, pick) if pick.random() < 0.3 else text).encode())

    brain = read_brain({"kind": kind.kind, "url": "model.test", "model": "m", "key": "sk-fuzzed-0451"})
    ports = Ports(None, Streaming(), lambda event: None, None, lambda seconds: None, None)
    return (
        Infer(brain, Card("c", "", ()), Journal.starting({"card": {}}), ports)
        .answer(json.dumps(asking(pick)))
        .reply
    )


def turn_replies(pick):
    request = (
        mangled(asking(pick), pick) if pick.random() < 0.3 else json.dumps(asking(pick)).encode()
    ).decode("latin-1")
    require_fit(request, "", 1 << 20, garbled(pick.choice(WRITTEN), pick))
    return True


def edited_steps(pick):
    rows = {"cols": ["a", "b"], "rows": [[1.5, "x"], [None, "007"]]}
    call = json.loads(WRITTEN[0])
    replies = [call, call | json.loads(WRITTEN[1]), {"text": json.dumps(ARGS)}]
    capability, reply = pick.choice([("query", rows), ("infer", pick.choice(replies))])
    request, reply = (mangled(each, pick).decode("latin-1") for each in (asking(pick), reply))
    exchange = {"capability": capability, "interface": "", "request": request, "reply": reply}
    shown, entered = explain(exchange, exchange), reply_form(exchange)["entered"]
    entered["text"] = garbled(entered["text"], pick)
    for values in entered["values"].values():
        if isinstance(values, dict):
            values |= {name: garbled(each, pick) for name, each in values.items() if isinstance(each, str)}
    return [shown, written_reply(exchange, entered)]


PARSERS = [x402_challenges, l402_challenges, invoices, spending_limits, streams, turn_replies, edited_steps]


@pytest.mark.parametrize("parser", PARSERS)
def test_bad_input_gives_a_result_or_our_own_error(parser):
    fuzz(parser, 300)
