import itertools
import json

import pytest

from support.echoes import ESCAPES, WIDE, in_json
from support.loopback import Reply
from wearer.companion.relay import Relay
from wearer.core.policy import masks
from wearer.core.policy.masks import Mask
from wearer.native.net.transport import HttpxTransport

SECRETS = ["sk-Abc_123", "/a+b c&d=", 'p"q\\r<s>t', "50%41&lt;x%zz", "Grüße-ключ-🦀-1"]


@pytest.mark.parametrize("secret", SECRETS)
def test_any_escape_inside_any_other_is_masked(secret):
    mask = Mask([secret], "#")
    for inner, outer in itertools.product([str, *ESCAPES], repeat=2):
        echo = outer(inner(secret))
        assert mask.in_text(f"%41 é ({echo}) &lt; ({echo})") == "%41 é (#) &lt; (#)", echo


@pytest.mark.parametrize(("bom", "order"), WIDE)
@pytest.mark.parametrize("secret", [*SECRETS[:-1], "Grüße-ключ&1", "a-🦀/1"])
def test_utf16_is_masked_and_stays_utf16(secret, bom, order):
    for escape in [str, *ESCAPES]:
        body = f"{bom}ж ({escape(secret)})".encode(order)
        assert Mask([secret], "[x]").in_bytes(body).decode(order) == f"{bom}ж ([x])"


def test_an_echo_is_found_wherever_a_chunk_ends(monkeypatch):
    for size, escape in itertools.product(range(1, 12), ESCAPES):
        monkeypatch.setattr(masks, "_CHUNK", size)
        assert Mask(SECRETS, "#").in_text(" ".join(map(escape, SECRETS))) == "# # # # #"


def test_json_of_any_depth_is_masked():
    assert Mask(["a/b/c"], "#").in_text(f"({in_json('a/b/c', 18)})") == "(#)"


@pytest.mark.parametrize(
    "unit", [b"\\", b"%25", b"&amp;", b"&#0", b"0", b"a", b"\\u005c", b"\0", b"\xff&x1;"]
)
def test_a_long_near_miss_passes_unchanged(unit):
    body = b"&#" + unit * 200_000
    assert Mask(["a" * 40 + "b", "%%&&\\\\x"], "#").in_bytes(body) == body


def test_the_relay_masks_headers_and_bodies(serve):
    echoes = " ".join(escape("a/b+c&d") for escape in ESCAPES)
    host = serve({"/": Reply(echoes.encode("utf-16"), headers={"x-echo": echoes})})
    relay = Relay([host.url], [{"host": host.url, "param": "key", "value": "a/b+c&d"}], HttpxTransport())
    reply = relay.fetch({"url": host.url, "headers": {}, "timeout": 5, "limit": 1 << 20})
    masked = " ".join(["[secret]"] * len(ESCAPES))
    assert reply.body.decode("utf-16") == masked
    assert json.loads(reply.headers["X-Relayed"])["headers"]["x-echo"] == masked
