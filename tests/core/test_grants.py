import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.loopback import Reply
from support.urls import tricky_urls
from wearer.core.cards.card import Card
from wearer.core.imports import http_get
from wearer.core.policy.credentials import asks_for_secret_as_text, read_secrets
from wearer.core.policy.grants import grant, read_host
from wearer.core.text import fit
from wearer.core.urls import BadUrl, parse_url
from wearer.errors import Refused
from wearer.native.net.transport import HttpxTransport


@pytest.mark.parametrize(
    ("host", "url", "covered"),
    [
        ("a.test", "https://A.TEST:443/x", True),
        ("a.test", "http://a.test/", False),
        ("a.test", "https://a.test:8443/", False),
        ("a.test", "https://b.a.test/", False),
        ("a.test", "https://a.test.b.test/", False),
        ("*.a.test", "https://c.b.a.test/", True),
        ("*.a.test", "https://a.test/", False),
        ("*.a.test", "https://ba.test/", False),
        ("http://127.0.0.1:9001/", "http://127.0.0.1:9001", True),
    ],
)
def test_scheme_host_and_port_must_match(host, url, covered):
    assert read_host(host).covers(parse_url(url).origin) is covered


@pytest.mark.parametrize(
    ("declared", "wanted", "granted"),
    [
        (["*.a.test"], ["x.a.test", "a.test"], ["https://x.a.test"]),
        (["x.a.test"], ["*.a.test"], ["https://x.a.test"]),
        (["a.test"], ["*.a.test"], []),
        (["a.test", "??"], ["b.test"], ["https://b.test"]),
    ],
)
def test_the_grant_is_what_both_name(declared, wanted, granted):
    assert (
        list(map(str, grant(Card("x", "", (), domains=tuple(declared)), map(read_host, wanted))[0]))
        == granted
    )


@pytest.mark.parametrize(
    "host", ["localhost", "a.localhost", "127.0.0.2", "10.0.0.1", "[::1]", "nas", "nas.local"]
)
def test_private_hosts_are_known(host):
    assert read_host(host).origin.is_private
    assert not read_host("api.example.org").origin.is_private


@given(tricky_urls)
def test_a_url_is_refused_or_rebuilt_to_a_fixed_point(text):
    try:
        url = parse_url(text)
    except BadUrl:
        return
    assert parse_url(str(url)) == url
    assert str(url).isascii() and not set(str(url)) & set("\\ \t\n#")


@given(st.text(), st.integers(0, 40))
def test_a_fitted_reply_is_the_longest_beginning_that_fits(text, limit):
    fitted = fit(text, limit)
    assert text.startswith(fitted) and len(fitted.encode()) <= limit
    assert fitted == text or len(text[: len(fitted) + 1].encode()) > limit


def test_a_slow_host_times_out(serve, monkeypatch):
    monkeypatch.setattr(http_get, "TIMEOUT_SECONDS", 0.1)
    host = serve({"/": lambda seen: host.closed.wait(60) and Reply()})
    answer = http_get.HttpGet(read_secrets([]), HttpxTransport()).answer(
        parse_url(host.url), [read_host(host.url)]
    )
    assert answer.reply.startswith("ERROR: ") and "timed out" in answer.reply


@pytest.mark.parametrize(
    "echo", ["a/b c&d", "a%2Fb+c%26d", "a%252fb%2520c%2526d", r"a\/b c\u0026d", "a/b c&amp;d"]
)
def test_an_escaped_echo_is_masked(echo):
    secrets = read_secrets([{"host": "a.test", "header": "Authorization", "value": "Bearer a/b c&d"}])
    assert secrets.mask(f"<{echo}>") == "<[secret]>"


@pytest.mark.parametrize(
    "wrong", [{"header": "Host"}, {"header": "a\r\nb"}, {"header": "K", "value": "x\ny"}]
)
def test_a_secret_cannot_forge_headers(wrong):
    with pytest.raises(Refused):
        read_secrets([{"host": "a.test", "value": "v", **wrong}])


def test_a_request_for_a_secret_as_text_is_noticed():
    assert asks_for_secret_as_text("Paste your API key at the start of the task.")
    assert not asks_for_secret_as_text("Give the task as text. The host attaches the API key.")
