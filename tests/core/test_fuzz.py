"""Every input ends in a result or in one of our own errors. WEARER_FUZZ sets the number for each parser."""

import contextlib
import json

import pytest

from support.fuzzing import fuzz, mangled, torn
from support.hermits import ROOT, built, guest
from support.proofs import rechained
from support.providers import PROVIDERS
from wearer.core.cards import roster
from wearer.core.cards.card import Card, read_card, rows_in
from wearer.core.cards.tools import as_tools
from wearer.core.imports.infer import Infer
from wearer.core.policy.consent import describe
from wearer.core.ports import Ports, Response
from wearer.core.runs import proof
from wearer.core.runs.journal import Journal
from wearer.core.shells.doctrine import passages
from wearer.core.shells.shell import Shell
from wearer.models.choice import read_brain

CARD = json.loads((ROOT / "hermits/cite-check/card.json").read_bytes())
PROOF = json.loads((ROOT / "hermits/hello/example.run.json").read_bytes())
CALL = {"name": "f", "args": {"x": 1}}
REQUEST = {
    "system": {"parts": [{"text": "Be brief."}]},
    "messages": [
        {"role": "user", "content": [{"type": "text", "text": "Go."}]},
        {"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "f", "arguments": "{}"}}]},
        {"role": "tool", "tool_call_id": "a", "content": "1"},
        {"role": "model", "parts": [{"functionCall": CALL}]},
        {"role": "user", "parts": [{"functionResponse": {"name": "f", "response": {}}}]},
    ],
    "tools": [
        {"type": "function", "function": {"name": "f", "parameters": {"type": "object", "anyOf": [{}]}}},
        {
            "functionDeclarations": [
                {"name": "g", "parameters": {"properties": {"n": {"type": "INTEGER", "enum": ["1"]}}}}
            ]
        },
    ],
}


class NoEngine:
    def compile(self, parts):
        return b"".join(parts)


SHELLS = [guest(""), built("assemblyscript"), built("c")]


def wasm(pick):
    shell = Shell(torn(pick.choice(SHELLS), pick))
    shell.verify(shell.own_card("fuzzed"))
    shell.compiled(NoEngine(), 64)
    return [passage.text for passage in passages(shell.data)]


FETCHER = Shell(guest("", imports='(import "env" "http_get" (func (param i32 i32) (result i32)))'))


def cards(pick):
    text = mangled({**CARD, "content_hash": FETCHER.digest}, pick).decode(errors="replace")
    for row in rows_in(text, "The card"):
        card = read_card(row, "https://index.test/api/functions")
        assert read_card(card.essentials()).essentials() == card.essentials()
        return [describe(card, FETCHER), roster.changes(read_card(CARD), card), as_tools([card])]


def proofs(pick):
    given = proof.parse_proof(mangled(PROOF, pick))
    with contextlib.suppress(LookupError, TypeError, ValueError):  # chained anew, to get past the hashes
        rechained(given)
    return proof.read_proof(given)[1].proof()


def protocol(pick):
    class Rubbish:
        def send(self, request):
            good = provider.reply({"messages": []}, pick.choice(["Hi", ("f", {"x": 1})]), "id")
            return Response(
                pick.choice([200] * 9 + [400, 429]), "", {"retry-after": "²"}, mangled(good, pick)
            )

    provider = object.__new__(pick.choice(PROVIDERS))  # for its replies, with no server
    provider.issued = {}
    brain = read_brain({"kind": provider.kind, "url": "model.test", "model": "m", "key": "sk-fuzzed-0451"})
    journal = Journal.starting({"card": {}})
    ports = Ports(None, Rubbish(), lambda event: None, None, lambda seconds: None, None)
    infer = Infer(brain, Card("c", "", (), buffer_bytes=pick.choice([16, 60, 4000])), journal, ports)
    request = mangled(REQUEST, pick).decode(errors="replace")
    answer = infer.answer(request)
    journal.append({"notes": answer.notes})
    with contextlib.suppress(LookupError, TypeError, ValueError, AttributeError):
        called = {"role": "assistant", "function_call": json.loads(answer.reply)["function_call"]}
        request = json.dumps({**json.loads(request), "messages": [*json.loads(request)["messages"], called]})
    return infer.answer(request).notes


@pytest.mark.parametrize("parser", [wasm, cards, proofs, protocol])
def test_bad_input_gives_a_result_or_our_own_error(parser):
    fuzz(parser, 1500)
