"""Where a page's requests to a model may go, and how much may come back."""

import itertools
from http.server import BaseHTTPRequestHandler

import pytest

from support.hermits import built
from support.loopback import _Running, redirect
from wearer.core.urls import with_scheme

WEAR = "(options) => wearer.wear(options)"


@pytest.mark.parametrize("kind", ["openai", "anthropic", "gemini"])
@pytest.mark.parametrize("granted", [False, True])
def test_a_redirect_takes_no_prompt_or_key_to_another_origin(api, serve, publisher, kind, granted):
    other = serve({"*": {}})
    endpoint = serve({"*": redirect(f"{other.url}/stolen", 307)})
    brain = {"kind": kind, "url": f"{endpoint.url}/v1", "model": "m", "key": "a-long-secret-key"}
    card = publisher.publish(built("puppet"), allowed_domains=[other.url])
    grants = {"http_get": [other.url] if granted else []}
    result = api.evaluate(WEAR, {"card": card, "task": "infer:private", "brain": brain, "grants": grants})
    assert (result["status"], result["error"]["code"]) == ("paused", "model_unreachable")
    connection = api.evaluate("(brain) => wearer.testConnection(brain)", brain)
    assert "answers with a redirect" in connection["problem"]["message"]
    assert endpoint.requests and other.log == []


def test_nor_does_a_later_one(api, serve, puppet, model):
    other = serve({"*": {}})
    model.answer = lambda prompt: "fine" if len(model.prompts) == 1 else redirect(other.url, 307)
    result = api.evaluate(WEAR, {"card": puppet, "task": "chain:2", "brain": model.brain})
    assert (result["status"], len(result["proof"]["steps"]), other.log) == ("paused", 1, [])


def test_nor_does_one_from_a_host_that_no_wall_can_name(api, serve, puppet, model):
    other = serve({"*": {}})
    model.answer = lambda prompt: "fine" if len(model.prompts) == 1 else redirect(other.url, 307)
    brain = {**model.brain, "url": model.brain["url"].replace("127.0.0.1", "my_model.test")}
    result = api.evaluate(WEAR, {"card": puppet, "task": "chain:2", "brain": brain})
    assert (result["status"], result["stdout"], other.log) == ("paused", "fine\n", [])


def test_a_granted_host_cannot_redirect_to_the_model(api, serve, publisher, model):
    host = serve({"*": redirect(f"{model.url}/v1/models")})
    card = publisher.publish(built("puppet"), allowed_domains=[host.url])
    options = {
        "card": card,
        "task": f"get:{host.url}",
        "brain": model.brain,
        "grants": {"http_get": [host.url]},
    }
    assert api.evaluate(WEAR, options)["stdout"].startswith("ERROR: ")
    assert model.log == []


class Endless(BaseHTTPRequestHandler):
    def do_OPTIONS(self):
        self.send_response(200)
        self.send_header("access-control-allow-origin", "*")
        self.send_header("access-control-allow-headers", "*")
        self.end_headers()

    def do_POST(self):
        self.do_OPTIONS()
        for megabytes in itertools.count():
            self.server.sent = megabytes
            self.wfile.write(b" " * (1 << 20))

    def log_message(self, *_):
        pass


def test_a_reply_that_never_ends_is_broken_off(api, puppet):
    with _Running() as server:
        server.start(Endless)
        brain = {"kind": "openai", "url": server.url, "model": "m"}
        result = api.evaluate(WEAR, {"card": puppet, "task": "infer:x", "brain": brain})
        assert server._server.sent < 300
    assert result["status"] == "paused" and "too large" in result["error"]["message"]


TYPED = [
    "8.8.8.8:11434",
    "192.168.1.5:8000/v1",
    "localhost:1234",
    "gpu:8000",
    "a.lan",
    "[::1]:80",
    "a.org/v1",
]


def test_the_page_and_python_give_an_address_the_same_scheme(api):
    guessed = api.evaluate("(typed) => typed.map(wearer.withScheme)", TYPED)
    assert guessed == [with_scheme(text) for text in TYPED]
    assert [url.partition(":")[0] for url in guessed] == ["https", *["http"] * 5, "https"]
