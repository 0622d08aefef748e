"""Fuzzes what a hermit says of itself and hands back, and what others say of it."""

import base64
import contextlib
import copy
import json
import re
import subprocess
import sys

import pytest
from ecdsa import Ed25519, SigningKey

from support.fuzzing import ODD, bent, fuzz, garbled, mangled, torn
from support.hermits import ROOT
from support.proofs import rechained
from wearer.core import reviews, signatures
from wearer.core.cards.card import covered, read_card
from wearer.core.cards.tools import as_tools
from wearer.core.cards.versions import pinned_version
from wearer.core.runs.files import plain_name
from wearer.core.runs.handover import Handover, handed_back
from wearer.core.runs.inputs import argument, checked, shown_inputs
from wearer.core.runs.proof import read_proof
from wearer.core.runs.stdin import Stdin
from wearer.core.text import parse_json
from wearer.core.track_record.files import read_entry
from wearer.core.track_record.listing import counted, read_file, rows_of
from wearer.core.track_record.wording import shown, worded
from wearer.errors import WearerError
from wearer.models.markers import separated

MARKS = [
    ("ask", {"text": "Which?", "choices": ["a", "b"]}),
    ("progress", {"text": "Half way"}),
    ("data", {"rows": [1.5, None]}),
    ("file", {"name": "out/T.csv", "text": 'a,b\n"1,5",2\n'}),
    ("file", {"name": "t.csv", "base64": "iVBORw0KGgo="}),
]
DOCUMENT = {"type": "object", "format": "document"}
INPUTS = {  # each with a value that fits
    "pay": ({"type": "number", "minimum": 0, "maximum": 1e6}, "£1,200.50"),
    "count": ({"type": ["integer", "null"], "default": 2, "title": "How many"}, "12"),
    "born": ({"anyOf": [{"type": "string", "format": "date"}, {"type": "null"}]}, "5 April 2026"),
    "tone": ({"enum": ["kind", 1, None], "description": "Its voice"}, "Kind"),
    "brief": ({"type": "boolean"}, "yes"),
    "note": ({"type": "string"}, "Hi"),
    "cv": (DOCUMENT, {"name": "cv.txt", "text": "A CV"}),
    "letters": ({"type": "array", "items": DOCUMENT}, ["One", "Two"]),
    "more": ({}, '{"a": [1.5]}'),
}
SCHEMA = {"type": "object", "properties": {name: each[0] for name, each in INPUTS.items()}}
PROOF = json.loads((ROOT / "hermits/hello/example.run.json").read_bytes())
CARD, OLD = PROOF["start"]["card"], "0" * 64
KEY = SigningKey.from_string(bytes(32), Ed25519)
REPLIES = [
    "<|im_start|>assistant\n<think>Hm `</think>` so</think>\nIt is 2.<|im_end|>\n<|endoftext|>",
    "[THINK]a[/THINK]<seed:think>b</seed:think><|START_RESPONSE|>2<|END_RESPONSE|></s>",
    "Hm<|end|><|start|>assistant<|channel|>commentary<|message|>So<|end|><|channel|>final<|message|>2",
    "<|channel|>analysis<|message|>a<|end|><|channel|>commentary to=functions.f <|constrain|>json<|message|>",
    "analysisHm.assistantfinal```a```<|begin_of_box|>2<|end_of_box|>",
    "<|channel>thought\nHm<channel|>2<turn|>",
]


def sign(message, namespace):
    mark = KEY.sign(signatures.to_sign(message, namespace))
    return signatures.armoured(bytes(KEY.verifying_key.to_string()), bytes(mark), namespace)


SIGNED = {**CARD, "signature": sign(read_card(CARD).signed_bytes(), signatures.CARD)}
REVIEW = reviews.signed_review(
    read_proof(PROOF)[1], reviews.Opinion(4, "Good."), lambda text: sign(text, signatures.REVIEW), True
)
CASE = {"task": PROOF["start"]["args"][0], "expected": "", "outcome": "failed", "checked": False}
EVALUATION = {"format": 1, "id": CARD["id"], "content_hash": CARD["content_hash"]}
EVALUATION["models"] = [{"model": "m", "cases": [{**CASE, "proof": PROOF}]}]


def marked_lines(pick):
    """However the stream is cut into writes, it means the same."""
    lines = [
        f"\x1ehermit:{kind} {mangled(value, pick).decode(errors='replace')}\n"
        for kind, value in pick.choices(MARKS, k=3)
    ]
    stream = garbled("".join(lines), pick)
    whole, in_pieces, stdin = handed_back(stream), Handover(), Stdin(lambda request: "a\r\nb")
    cuts = sorted(pick.choices(range(len(stream) + 1), k=5))
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        in_pieces.take(stream[start:end], final=end is None)
        stdin.hear(stream[start:end].encode())
    assert in_pieces.to_json() == whole and stdin.read(99, 0) in (b"", "a\u2028b\n".encode())
    assert len({file["name"].casefold() for file in whole["files"]}) == len(whole["files"])
    return whole["files"]


def file_names(pick):
    given = garbled(pick.choice(["../a/Report 1.csv", "con.txt", ". -é.tar.gz", "nul"]), pick)
    name = plain_name(given, pick.choice([1, 1000]))
    assert re.fullmatch(r'[^.\-~ /\\:"][^/\\:"]*(?<![. ])', name) and name.isprintable(), name
    assert len(name.encode()) < 255 and not re.fullmatch(r"(con|nul) *(\..*)?", name, re.I), name
    return name != given


def named_inputs(pick):
    schema, given = SCHEMA | {"required": ["pay"]}, {name: each[1] for name, each in INPUTS.items()}
    name, way = pick.choice(list(given)), pick.random()
    if way < 0.4:
        schema = bent(schema, pick)
    elif way < 0.7 and isinstance(given[name], str):
        given[name] = garbled(given[name], pick)
    else:
        given[name] = pick.choice([*ODD, 10**400, 1e308])
    card = read_card({**CARD, "inputs": schema})
    json.dumps([as_tools([card]), checked(card.inputs, given)], allow_nan=False)
    words = [garbled('{"note": "a"}', pick)] * (pick.random() < 0.1)
    written = argument(card.inputs, given, words)
    return [parse_json(written), shown_inputs([written])]


def signed_cards(pick):
    """Whatever is accepted under the key is what the key signed."""
    lines, way = SIGNED["signature"].splitlines(), pick.random()
    if way < 0.4:
        lines[1:-1] = [base64.b64encode(torn(base64.b64decode("".join(lines[1:-1])), pick)).decode()]
    signature = garbled("\n".join(lines), pick) if way > 0.8 else "\n".join(lines)
    row = bent(SIGNED, pick) if 0.4 <= way <= 0.8 else {**SIGNED, "signature": signature}
    card = read_card(row if isinstance(row, dict) else {})
    if card.signer:
        assert card.signer == read_card(SIGNED).signer
        assert covered(card.to_json()) == covered(read_card(SIGNED).to_json())
    return card.signer


def earlier_versions(pick):
    shadow = pick.choice([{}, {"Content_Hash": "1" * 64}, {"URL": "elsewhere"}, {"ID": "another"}])
    earlier = {
        "earlier_shells": {OLD: "earlier/old.wasm"},
        "earlier_cards": {OLD: {**CARD, "inputs": SCHEMA, **shadow}},
        "track_record": "record/index.json",
    }
    for _ in range(pick.randint(0, 2)):
        name = pick.choice(list(earlier))
        earlier[name] = bent(earlier[name], pick)
    newest = read_card(CARD | earlier, "https://a.test/card.json")
    card = pinned_version(newest, garbled(OLD, pick) if pick.random() < 0.1 else OLD)
    assert (card.id, card.content_hash, card.url) == (CARD["id"], OLD, newest.address_of(OLD).strip())
    return [card.listed(), card.shell_url, card.inputs]


def evaluations(pick):
    given = copy.deepcopy(EVALUATION)
    (model,) = given["models"]
    (case,) = model["cases"]
    model["model"] = PROOF["steps"][0]["by"].partition(" at ")[0]
    case["expected"] = garbled("-£1,400.00 can't 北京", pick)
    holder = pick.choice([given, model, case, case["proof"], case["proof"]["steps"][0]])
    key = pick.choice(list(holder))
    holder[key] = copy.deepcopy(bent(holder[key], pick))
    with contextlib.suppress(LookupError, TypeError, ValueError):  # chained anew, to get past the hashes
        rechained(case["proof"])
    content = json.dumps(given).encode()
    return _listed("evaluations", torn(content, pick) if pick.random() < 0.1 else content)


def signed_reviews(pick):
    """Signed after the damage too, to get past the signature."""
    given = bent(REVIEW, pick) if pick.random() < 0.6 else {**REVIEW, "text": garbled("Good, 4.", pick)}
    if isinstance(given, dict) and pick.random() < 0.5:
        fields = {key: value for key, value in given.items() if key not in ("signature", "proof")}
        given = {**given, "signature": sign(signatures.canonical(fields), signatures.REVIEW)}
    return _listed("reviews", json.dumps(given).encode(pick.choice(["utf-8-sig", "utf-16"])))


def _listed(kind, content):
    """A file that is accepted gives a row that a visitor accepts."""
    row = read_entry(kind, content).listed | {"file": f"{kind}/0.json"}
    try:
        return worded(read_card(CARD), list(rows_of({"entries": [row]})))
    except WearerError as error:
        raise AssertionError(row) from error


def listings(pick):
    scores = [{"model": "m", "passed": 1, "total": 2, "not_run": 1, "checked": 1}]
    rows = [read_entry("reviews", json.dumps(REVIEW).encode()).listed | {"file": "reviews/0.json"}]
    rows.append({"file": "evaluations/1.json", "shell": CARD["content_hash"], "scores": scores})
    rows, card = counted(rows_of(read_file(mangled({"entries": rows}, pick)))), read_card(CARD)
    return [worded(card, rows), [shown(row, card, 1) for row in rows]]


def markers(pick):
    reply = garbled(pick.choice(REPLIES), pick)
    reasoning, answer = separated(reply)
    assert len(reasoning) + len(answer) <= len(reply) + len("commentary ")
    return reasoning


PARSERS = {marked_lines: 200, file_names: 200, named_inputs: 200, signed_cards: 30, earlier_versions: 300}
PARSERS |= {evaluations: 60, signed_reviews: 20, listings: 100, markers: 300}


@pytest.mark.parametrize("parser", PARSERS)
def test_bad_input_gives_a_result_or_our_own_error(parser):
    fuzz(parser, PARSERS[parser])


def test_json_that_outgrows_the_memory_is_refused_in_words():
    program = """import psutil, resource
from wearer.core.track_record.listing import read_file
content, room = b"[" + b"[]," * 3_000_000 + b"1]", psutil.Process().memory_info().vms + (60 << 20)
resource.setrlimit(resource.RLIMIT_AS, (room, room))
read_file(content)"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert "more memory than is free" in said.splitlines()[-1]
