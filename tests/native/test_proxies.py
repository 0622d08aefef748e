"""What a proxy gets. Every connection here is to loopback, and no name is looked up on the network."""

import json
import shlex
import socket
import sys

import pytest

import wearer
from support.hermits import built
from wearer.companion.relay import Relay
from wearer.core.ports import NoResponse, Request
from wearer.core.urls import parse_url
from wearer.native.net import proxies
from wearer.native.net.transport import HttpxTransport

NAMES = {"localhost": "127.0.0.1", "127.0.0.1": "127.0.0.1", "alias.example": "127.0.0.1"}
PROXY = "http://127.0.0.1:3128"  # for decisions only


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    look_up = socket.getaddrinfo

    def known(host, *rest, **named):
        if host not in NAMES:
            raise socket.gaierror
        return look_up(NAMES[host], *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", known)
    for scheme in "http", "https", "all", "no":
        for name in f"{scheme}_proxy", f"{scheme}_proxy".upper():
            monkeypatch.setenv(name, "")  # so that it is put back, even if the command sets it
            monkeypatch.delenv(name)


@pytest.fixture(params=["HTTP_PROXY", "all_proxy"])
def proxy(request, serve, monkeypatch):
    server = serve({"*": "From the proxy."})
    monkeypatch.setenv(request.param, server.url)
    return server


def proxy_for(address):
    return proxies.proxy_for(parse_url(address).origin)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "llm.localhost", "alias.example"])
def test_a_local_model_is_asked_directly(proxy, model, publisher, host):
    model.script("Direct.")
    brain = {**model.brain, "url": model.brain["url"].replace("127.0.0.1", host)}
    result = wearer.wear(publisher.publish(built("puppet")), args=["infer:Private."], brain=brain)
    assert (result.stdout, proxy.log) == ("Direct.\n", [])
    assert model.requests[-1].headers["host"] == f"{host}:{model.port}"


def test_a_secret_for_a_local_host_is_relayed_directly(proxy, serve):
    host = serve({"/": "Direct."})
    relay = Relay(
        [host.url], [{"host": host.url, "header": "x-key", "value": "open sesame"}], HttpxTransport()
    )
    assert relay.fetch({"url": host.url, "headers": {}, "timeout": 30, "limit": 99}).body == b"Direct."
    assert (host.requests[0].headers["x-key"], proxy.log) == ("open sesame", [])


@pytest.mark.parametrize("option", ["--brain-command", "--brain-file"])
def test_a_brain_of_ones_own_reaches_a_local_model_directly(
    proxy, serve, cli, guest_in_index, tmp_path, option
):
    asking = f"urllib.request.urlopen('{serve({'/': 'Direct.'}).url}', b'Private.').read().decode()"
    (tmp_path / "brain.py").write_text(f"import urllib.request\ndef brain(prompt):\n    return {asking}\n")
    command = shlex.join([sys.executable, "-c", f"import urllib.request; print({asking})"])
    printed = cli("run", "guest", "infer:Hi", option, "brain.py" if option == "--brain-file" else command)
    assert (printed.out.strip(), proxy.log) == ("Direct.", [])


def test_other_programs_keep_the_users_own_exceptions_and_the_systems_proxy(monkeypatch):
    assert proxies.local_exemptions() == {}
    monkeypatch.setenv("HTTPS_PROXY", PROXY)
    monkeypatch.setenv("NO_PROXY", "mine.example")
    assert proxies.local_exemptions()["no_proxy"].startswith("mine.example,localhost,")
    monkeypatch.setenv("NO_PROXY", "*")
    assert proxies.local_exemptions() == {}


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize(
    "host",
    "[::1] 127.8.9.1 0.0.0.0 192.168.1.9 10.0.0.7 100.64.0.3 [fd00::1] gpu gpu.local a.internal".split(),
)
def test_the_systems_proxy_is_not_for_the_local_network(monkeypatch, scheme, host):
    monkeypatch.setattr(proxies, "getproxies", lambda: {"http": PROXY, "https": PROXY})
    assert proxy_for(f"{scheme}://{host}:11434") is None
    assert proxy_for(f"{scheme}://far.example") == PROXY


def test_a_public_host_goes_through_the_proxy(proxy):
    assert HttpxTransport().send(Request("http://far.example/a")).text == "From the proxy."
    assert proxy.log[0].target == "http://far.example/a"


def test_the_schemes_own_proxy_comes_first_and_no_proxy_holds(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1080")
    monkeypatch.setenv("HTTPS_PROXY", PROXY.removeprefix("http://"))
    monkeypatch.setenv("NO_PROXY", "near.example, fd00::/8")
    assert proxy_for("https://far.example") == PROXY
    assert proxy_for("https://api.near.example") is None


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("ALL_PROXY", "socks5://me:sesame@127.0.0.1:1080", "ALL_PROXY names a SOCKS proxy"),
        ("HTTPS_PROXY", "socks://127.0.0.1:1080", "HTTPS_PROXY names a SOCKS proxy"),
        ("HTTPS_PROXY", "http://me:sesame@127.0.0.1:port", "HTTPS_PROXY is not the address of a proxy"),
        ("HTTPS_PROXY", "http://127.0.0.1:99999", "HTTPS_PROXY is not the address of a proxy"),
        ("HTTPS_PROXY", "ftp://127.0.0.1", "HTTPS_PROXY is not the address of a proxy"),
        ("HTTPS_PROXY", "http://", "HTTPS_PROXY is not the address of a proxy"),
        ("SSL_CERT_FILE", "sesame.pem", "SSL_CERT_FILE names no readable file of certificates"),
        ("SSL_CERT_FILE", __file__, "SSL_CERT_FILE names no readable file of certificates"),
    ],
)
def test_a_bad_setting_gets_a_sentence_and_spares_what_is_local(cli, serve, monkeypatch, name, value, said):
    monkeypatch.setenv(name, value)
    printed = cli("inspect", "https://far.example/card.json", status=1)
    assert said in printed.err and "sesame" not in printed.err
    assert HttpxTransport().send(Request(serve({"/": "Direct."}).url)).text == "Direct."


def test_a_proxy_that_refuses_is_named_as_the_cause(serve, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", serve().url)
    with pytest.raises(NoResponse, match="through the proxy failed"):
        HttpxTransport().send(Request("https://far.example"))


def test_add_copies_nothing_from_a_public_name_for_a_private_host(cli, publisher, serve, tmp_path):
    inside = serve({"*": "name,salary\nA,1\n"})
    card = publisher.publish(built("puppet"), example_dataset=f"http://alias.example:{inside.port}/pay.csv")
    printed = cli("add", json.dumps(card), "--hermits", tmp_path, status=1)
    assert "private host" in printed.err and not inside.log
