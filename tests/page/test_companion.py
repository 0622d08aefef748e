import contextlib
import json
import shlex
import socket
import sys
import threading
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from support.charsets import HIDDEN, TEXTS
from support.hermits import built, sha256
from support.loopback import Reply, redirect
from support.pages import open_card, output, status, wear_it
from wearer.companion.command import BrainCommand
from wearer.companion.relay import Relay
from wearer.companion.service import Companion
from wearer.native.net.transport import HttpxTransport
from wearer.site.serve import open_server

WEAR = "(options) => wearer.wear(options)"
LOAD = "import('./wearer.js').then((module) => { window.wearer = module })"
SHOUT = "import sys; open(sys.argv[1], 'w'); print(sys.stdin.read().upper())"


def closed(body):
    """A reply that no page on another origin may read."""
    return Reply(body, cors=False)


@pytest.fixture
def start(site_folder, tmp_path):
    with contextlib.ExitStack() as stack:

        def start(*hosts, secrets=(), source=SHOUT):
            ran = tmp_path / "ran"
            command = BrainCommand(shlex.join([sys.executable, "-c", source, str(ran)]))
            stack.callback(command.close)
            companion = Companion(
                command, Relay([host.url for host in hosts], list(secrets), HttpxTransport())
            )
            server = stack.enter_context(open_server(site_folder, 0, companion))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            url, token = f"http://127.0.0.1:{server.server_port}", companion.fragment.partition("=")[2]
            brain = {"kind": "openai", "url": f"{url}/companion/v1", "model": command.name, "key": token}
            return SimpleNamespace(url=url, token=token, fragment=companion.fragment, brain=brain, ran=ran)

        yield start


@pytest.fixture
def puppet(page, publisher):
    """Wears the puppet on a companion's site, with its command as the brain."""

    def wear(local, *args, hosts=(), **options):
        if not page.url.startswith(local.url):
            page.goto(f"{local.url}/blank.html{local.fragment}")
            page.evaluate(LOAD)
        card, grants = publisher.publish(built("puppet")), {"http_get": [host.url for host in hosts]}
        return page.evaluate(
            WEAR, {"card": card, "brain": local.brain, "args": args, "grants": grants, **options}
        )

    return wear


def test_an_index_a_shell_and_data_come_through_the_relay(page, start, serve, puppet):
    shell = built("puppet")
    card = {"id": "far", "url": "/moved", "content_hash": sha256(shell)}
    card["required_capabilities"] = ["infer", "http_get", "query"]
    host = serve(
        {"/api/functions": closed([card]), "/moved": redirect("/far.wasm"), "/far.wasm": closed(shell)}
    )
    host.routes["/data"] = closed("data")
    local = start(host)
    result = puppet(local, f"get:{host.url}/data", "infer:hi", hosts=[host], card="far", index=host.url)
    assert (result["error"], result["stdout"]) == (None, "data\nHI\n")
    assert result["proof"]["steps"][0]["by"] == host.url
    assert [seen.path for seen in host.log].count("/far.wasm") == 1
    assert local.token not in json.dumps(result) + page.url + repr(host.log)
    page.evaluate("(index) => wearer.mount({ card: 'far', index })", host.url)
    assert [entry["id"] for entry in page.evaluate("wearer.roster()")] == ["far"]


def test_the_page_uses_both_parts_from_the_printed_address(page, start, serve):
    shell = built("puppet")
    card = {"id": "far", "url": "/far.wasm", "content_hash": sha256(shell)}
    card["required_capabilities"] = ["infer", "http_get", "query"]
    host = serve({"/card.json": closed(card), "/far.wasm": closed(shell)})
    local = start(host)
    page.goto(f"{local.url}/{local.fragment}")
    expect(page).to_have_url(f"{local.url}/")
    open_card(page, local.url, f"{host.url}/card.json", "infer:hi")  # loads the page again, with no fragment
    wear_it(page)
    expect(status(page)).to_have_text("Done")
    expect(output(page)).to_have_text("HI")


def test_every_hop_needs_the_runs_own_grant(start, serve, puppet):
    ungranted, unlisted, open_host = (serve({"/": "data"}) for _ in range(3))
    second = serve({"/": closed("second")})
    targets = {"ungranted": ungranted, "unlisted": unlisted, "open": open_host, "second": second}
    host = serve({f"/{name}": redirect(target.url) for name, target in targets.items()})
    open_host.routes["/on"] = redirect(ungranted.url)
    local = start(host, second, ungranted)
    urls = [*(f"{host.url}/{name}" for name in targets), ungranted.url, f"{open_host.url}/on"]
    result = puppet(local, *(f"get:{url}" for url in urls), hosts=[host, second, open_host])
    lines = [line[:6] for line in result["stdout"].splitlines()]
    assert lines == ["ERROR:", "ERROR:", "data", "second", "ERROR:", "ERROR:"]
    assert ungranted.log == [] and unlisted.log == []


def test_secrets_from_the_environment_and_from_the_page(start, serve, puppet):
    other = serve({"/": closed("other")})
    host = serve({"/on": redirect(other.url)})
    host.routes["/"] = lambda seen: closed(
        f"{seen.headers['x-own']} {seen.headers['x-typed']} {seen.query['key']}"
    )
    local = start(host, other, secrets=[{"host": host.url, "header": "X-Own", "value": "hush-1"}])
    typed = [
        {"host": host.url, "header": "X-Typed", "value": "hush-2"},
        {"host": host.url, "param": "key", "value": "hush-3"},
    ]
    result = puppet(local, f"get:{host.url}", f"get:{host.url}/on", hosts=[host, other], secrets=typed)
    assert result["stdout"] == "[secret] [secret] [secret]\nother\n"
    assert "hush" not in json.dumps(result) + repr(other.log)


def test_relayed_pages_are_decoded_and_hide_the_companions_secrets(start, serve, puppet):
    echoes = [(f"text/plain; charset={name}", key.encode(name), "[secret]") for key, name in HIDDEN]
    pages = [*TEXTS[:2], *echoes]
    host = serve(
        {
            f"/{n}": Reply(body, 200, {"content-type": label}, False)
            for n, (label, body, _) in enumerate(pages)
        }
    )
    secrets = [{"host": host.url, "param": f"key{n}", "value": key} for n, (key, _) in enumerate(HIDDEN)]
    result = puppet(
        start(host, secrets=secrets), *(f"get:{host.url}{path}" for path in host.routes), hosts=[host]
    )
    assert result["stdout"].splitlines() == [text for _, _, text in pages]
    assert len(host.requests) == len(pages)


def test_a_hermit_granted_the_sites_origin_cannot_use_the_companion(start, serve, puppet):
    local = start(serve())
    paths = ("offer", "v1/models", "v1/chat/completions", "relay")
    result = puppet(local, *(f"get:{local.url}/companion/{path}" for path in paths), hosts=[local])
    assert [line[:15] for line in result["stdout"].splitlines()] == ["ERROR: HTTP 401"] * 4
    assert not local.ran.exists()


def test_a_companion_that_is_gone_pauses_the_run_and_blames_no_host(page, start, serve, puppet):
    host = serve({"/": closed("data")})
    local = start(host)
    page.route("**/companion/relay", lambda route: route.abort())
    paused = puppet(local, f"get:{host.url}", hosts=[host])
    assert (paused["status"], paused["error"]["code"]) == ("paused", "companion_unreachable")
    assert paused["proof"]["steps"] == []
    page.unroute("**/companion/relay")
    assert puppet(local, hosts=[host], resume=paused["proof"])["stdout"] == "data\n"


def test_stopping_a_run_ends_the_command(page, start, publisher, puppet):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(45)
        local = start(source=f"import socket; socket.create_connection({listener.getsockname()!r}).recv(1)")
        puppet(local, "say:ready")
        page.evaluate(
            "(asked) => { self.quit = new AbortController(); wearer.wear({...asked, signal: quit.signal}) }",
            {"card": publisher.cards["guest"], "brain": local.brain, "task": "infer:hi"},
        )
        with listener.accept()[0] as command:
            command.settimeout(45)
            page.evaluate("quit.abort()")
            assert command.recv(1) == b""


def test_without_a_token_the_page_asks_nothing_and_storage_may_be_blocked(page, start, serve):
    host = serve({"/api/functions": closed([])})
    local, asked = start(host), []
    page.on("request", lambda request: asked.append(request.url))
    page.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw new Error() } })")
    page.goto(f"{local.url}/blank.html")
    page.evaluate(LOAD)
    find = "(index) => wearer.find('', { index })"
    assert page.evaluate(find, host.url)["problems"] and not any("/companion/" in url for url in asked)
    page.goto(f"{local.url}/blank.html{local.fragment}")
    expect(page).to_have_url(f"{local.url}/blank.html")
    assert page.evaluate(find, host.url)["problems"] == []


ATTEMPTS = """async ({ root, token, bodies }) => {
  const statuses = [];
  for (const [path, value] of Object.entries(bodies))
    for (const init of [{ headers: { authorization: `Bearer ${token}` } }, { mode: "no-cors" }, {}]) {
      const body = JSON.stringify(value);
      const sent = fetch(`${root}/companion/${path}`, { method: "POST", body, ...init });
      statuses.push(await sent.then((response) => response.status, () => 0));
    }
  return statuses;
}"""


def test_a_page_on_another_origin_can_use_neither_part_even_with_the_token(page, start, serve):
    host = serve({"*": closed("data")})
    local = start(host)
    stranger = serve(
        {"/": Reply("<!doctype html><title>Elsewhere</title>", headers={"content-type": "text/html"})}
    )
    bodies = {
        "v1/chat/completions": {
            "model": local.brain["model"],
            "messages": [{"role": "user", "content": "hi"}],
        },
        "relay": {"url": host.url, "headers": {}, "timeout": 30, "limit": 100},
    }

    def attempt(address, root):
        page.goto(address)
        return page.evaluate(ATTEMPTS, {"root": root, "token": local.token, "bodies": bodies})

    assert attempt(stranger.url, local.url) == [0] * 6
    assert attempt(f"http://stranger.test:{stranger.port}", local.url) == [0] * 6
    # As after DNS rebinding: another name for the same server.
    assert attempt(f"{local.url.replace('127.0.0.1', 'rebound.test')}/blank.html", "") == [403] * 6
    assert host.log == [] and not local.ran.exists()
    assert attempt(f"{local.url}/blank.html", "") == [200, 401, 401] * 2
    assert len(host.log) == 1 and local.ran.exists()


@pytest.mark.parametrize("how", ["frame", "popup"])
def test_a_site_framed_or_opened_by_another_origin_ignores_the_token(page, start, serve, how):
    host = serve({"/api/functions": closed([])})
    local, asked = start(host), []
    address = f"{local.url}/blank.html{local.fragment}"
    markup = f'<iframe src="{address}"></iframe>' if how == "frame" else "<title>Elsewhere</title>"
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto(serve({"/": Reply(markup, headers={"content-type": "text/html"})}).url)
    if how == "frame":
        inner = page.frames[1]
    else:
        with page.expect_popup() as popup:
            page.evaluate("(address) => void open(address)", address)
        inner = popup.value
    inner.wait_for_url("**/blank.html*")
    inner.evaluate(LOAD)
    assert inner.evaluate("(index) => wearer.find('', { index })", host.url)["problems"]
    assert not any("/companion/" in url for url in asked)
