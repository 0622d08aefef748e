import contextlib
import json
import os
import shlex
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import httpx
import pytest

import wearer
from support.hermits import built
from support.loopback import Reply, redirect
from wearer.cli import main
from wearer.companion.command import BrainCommand, CommandFailed
from wearer.companion.relay import Relay
from wearer.companion.service import Companion
from wearer.errors import Refused
from wearer.native.net.transport import HttpxTransport
from wearer.site.serve import open_server

PYTHON = Path(sys.executable).name
SHOUT = "print(sys.stdin.read().upper())"


def script(source, *args):
    return shlex.join([sys.executable, "-c", f"import os, subprocess, sys, time\n{source}", *map(str, args)])


def lingering(listener):
    """A command whose child holds a connection to `listener` for as long as it lives."""
    child = f"import socket; socket.create_connection({listener.getsockname()!r}).recv(1)"
    return script(f"subprocess.run([sys.executable, '-c', {child!r}])")


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(45)
        yield server


def assert_ends(connection):
    with connection:
        connection.settimeout(45)
        assert connection.recv(1) == b""


@pytest.fixture
def start(tmp_path):
    with contextlib.ExitStack() as stack:

        def start(command=None, hosts=(), secrets=()):
            relay = Relay(hosts, list(secrets), HttpxTransport()) if hosts else None
            companion = Companion(command and BrainCommand(command), relay)
            server = stack.enter_context(open_server(tmp_path, 0, companion))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            key = {"authorization": f"Bearer {companion.fragment.partition('=')[2]}"}
            url = f"http://127.0.0.1:{server.server_port}/companion/"
            return stack.enter_context(httpx.Client(base_url=url, headers=key, timeout=45, trust_env=False))

        yield start


def question(*messages):
    return {"model": PYTHON, "messages": list(messages) or [{"role": "user", "content": "hi"}]}


def hop(url, **changes):
    return {"url": url, "headers": {}, "timeout": 30, "limit": 1 << 20, **changes}


def relayed(response):
    return json.loads(response.headers["x-relayed"])


def test_the_command_gets_stdin_an_empty_folder_no_shell_and_no_secrets(monkeypatch):
    monkeypatch.setenv("REGISTRY_KEY", "hush")
    source = "print(sys.stdin.read(), os.listdir(), sys.argv[1:], os.getenv('REGISTRY_KEY')); open('x', 'w')"
    command = BrainCommand(script(source) + " $HOME ; *", withheld=["REGISTRY_KEY"])
    assert [command.answer("é") for _ in range(2)] == ["é [] ['$HOME', ';', '*'] None"] * 2
    assert command.name == PYTHON


def test_the_command_is_told_not_to_attach_the_files_that_a_prompt_names(monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_ATTACHMENTS", "0")
    command = BrainCommand(script("print(os.environ['CLAUDE_CODE_DISABLE_ATTACHMENTS'])"))
    assert command.answer("Repeat @notes.txt") == "1"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("print('half'); sys.exit('not signed in')", "status 1, and said “not signed in”"),
        ("print('no credit'); sys.exit(3)", "status 3, and said “no credit”"),
        ("pass", "printed no answer"),
        ("while True: print('y' * 9999)", "printed over"),
    ],
)
def test_a_failing_command_is_never_an_answer(source, words):
    with pytest.raises(CommandFailed, match=words):
        BrainCommand(script(source)).answer("unread " * 100_000)


@pytest.mark.parametrize("line", ["", "'open", "./no-such-program"])
def test_a_command_that_cannot_run_is_refused_at_the_start(line):
    with pytest.raises(Refused):
        BrainCommand(line)


def test_the_time_limit_ends_the_commands_children_too(listener, monkeypatch):
    now, children = [0], []
    monkeypatch.setattr(time, "monotonic", lambda: now[0])

    def once_the_child_lives():
        children.append(listener.accept()[0])
        now[0] = 1000

    with pytest.raises(CommandFailed, match="--brain-seconds"):
        BrainCommand(lingering(listener)).answer("hi", once_the_child_lives)
    assert_ends(children[0])


def test_hanging_up_ends_the_commands_children_too(start, listener):
    client, body = start(lingering(listener)), json.dumps(question())
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as caller:
        caller.sendall(
            f"POST /companion/v1/chat/completions HTTP/1.1\r\nHost: 127.0.0.1:{client.base_url.port}\r\n"
            f"Authorization: {client.headers['authorization']}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        child = listener.accept()[0]
    assert_ends(child)


def test_the_endpoint_lists_answers_and_fails_as_openais_does(start):
    client = start(script(SHOUT))
    assert [model["id"] for model in client.get("v1/models").json()["data"]] == [PYTHON]

    def ask(body):
        return client.post("v1/chat/completions", json=body)

    assert ask(question()).json()["choices"][0]["message"]["content"] == "HI"
    turns = {"role": "system", "content": "a"}, {"role": "user", "content": [{"type": "text", "text": "b"}]}
    assert (
        ask(question(*turns))
        .json()["choices"][0]["message"]["content"]
        .startswith("[SYSTEM]\nA\n\n[USER]\nB")
    )
    assert ask({**question(), "model": "other"}).status_code == 404
    for bad in (
        [],
        {**question(), "messages": []},
        {**question(), "tools": [{}]},
        question({"role": "user"}),
    ):
        assert ask(bad).status_code == 400
    assert client.post("relay", json=hop("http://a.test/")).status_code == 404

    failed = start(script("sys.exit('not signed in')")).post("v1/chat/completions", json=question())
    assert failed.status_code == 424 and "not signed in" in failed.json()["error"]["message"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"authorization": ""}, 401),
        ({"authorization": "Bearer guess"}, 401),
        ({"host": "rebound.test:PORT", "origin": "http://rebound.test:PORT"}, 403),
        ({"host": "127.0.0.1:1"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
    ],
)
def test_the_gate(start, serve, tmp_path, headers, status):
    host = serve({"/": "data"})
    client = start(script("open(sys.argv[1], 'w')", tmp_path / "ran"), [host.url])
    headers = {name: value.replace("PORT", str(client.base_url.port)) for name, value in headers.items()}
    for reply in (
        client.get("offer", headers=headers),
        client.options("relay", headers=headers),
        client.post("relay", json=hop(host.url), headers=headers),
        client.post("v1/chat/completions", json=question(), headers=headers),
    ):
        assert reply.status_code == status
        assert not any(name.startswith("access-control") for name in reply.headers)
    assert host.log == [] and not (tmp_path / "ran").exists()


def test_the_relay_makes_one_get_to_a_listed_host(start, serve):
    unlisted = serve({"/": "data"})
    host = serve({"/away": redirect(unlisted.url), "/": Reply(b"\xff\0", headers={"set-cookie": "a=b"})})
    client = start(hosts=[host.url])
    reply = client.post("relay", json=hop(host.url, method="DELETE"))
    assert reply.content == b"\xff\0" and "set-cookie" not in {*reply.headers, *relayed(reply)["headers"]}
    assert relayed(client.post("relay", json=hop(f"{host.url}/away")))["status"] == 302
    assert relayed(client.post("relay", json=hop(host.url, limit=1))) == {"failure": "too_large"}
    assert client.post("relay", json=hop(unlisted.url)).status_code == 403
    for bad in (hop("file:///"), hop(host.url, headers={"Host": "a.test"}), hop(host.url, timeout=0), {}):
        assert client.post("relay", json=bad).status_code == 400
    assert unlisted.log == [] and [seen.method for seen in host.log] == ["GET"] * 3
    assert not any("authorization" in seen.headers for seen in host.log)


def test_a_secret_goes_to_its_host_and_comes_back_masked(start, serve):
    def echo(seen):
        return Reply(b"\xff" + seen.target.encode(), headers={"location": seen.target})

    host, other = serve({"/": echo}), serve({"/": echo})
    client = start(
        hosts=[host.url, other.url], secrets=[{"host": host.url, "param": "key", "value": "hu/sh"}]
    )
    reply = client.post("relay", json=hop(host.url))
    assert host.log[0].query == {"key": "hu/sh"}
    assert (
        reply.content == b"\xff/?key=[secret]" and relayed(reply)["headers"]["location"] == "/?key=[secret]"
    )
    assert client.post("relay", json=hop(other.url)).content == b"\xff/"
    with pytest.raises(Refused, match="--relay"):
        start(hosts=[other.url], secrets=[{"host": host.url, "param": "key", "value": "hush"}])


def test_run_with_a_command_pauses_resumes_and_replays(publisher, tmp_path, capsys):
    proof = str(tmp_path / "a.run.json")
    card = json.dumps(publisher.publish(built("puppet")))
    failing = script("sys.exit('not signed in')")
    assert main(["run", card, "infer:hi", "--brain-command", failing, "--record", proof]) == 1
    assert "not signed in" in capsys.readouterr().err
    assert main(["run", "--resume", proof]) == 1
    assert "Name a model" in capsys.readouterr().err
    assert main(["run", "--resume", proof, "--brain-command", script(SHOUT), "--record", proof]) == 0
    assert capsys.readouterr().out == "HI\n"
    text = Path(proof).read_text()
    assert json.loads(text)["steps"][0]["by"] == PYTHON and os.fspath(Path(sys.executable).parent) not in text


def test_a_finished_proof_needs_neither_card_nor_model(publisher, model, tmp_path, capsys):
    proof = str(tmp_path / "a.run.json")
    card = json.dumps(publisher.publish(built("puppet")))
    assert (
        main(["run", card, "infer:hi", "--url", model.brain["url"], "--model", "mock", "--record", proof])
        == 0
    )
    capsys.readouterr()
    assert main(["run", "--resume", proof]) == 0
    assert capsys.readouterr() == ("echo hi\n", "") and model.prompts == ["hi"]
    assert main(["run"]) == 1
    assert "CARD" in capsys.readouterr().err
    assert main(["run", card, "infer:hi"]) == 1
    assert "Name a model" in capsys.readouterr().err


def test_stopping_the_server_ends_a_running_command(listener):
    argv = [sys.executable, "-m", "wearer", "serve", "--port", "0", "--brain-command", lingering(listener)]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as server:
        try:
            site, _, token = server.stdout.readline().strip().partition("#companion=")

            def ask():
                with contextlib.suppress(httpx.HTTPError):
                    key = {"authorization": f"Bearer {token}"}
                    url = f"{site}companion/v1/chat/completions"
                    httpx.post(url, json=question(), headers=key, timeout=None, trust_env=False)

            threading.Thread(target=ask, daemon=True).start()
            child = listener.accept()[0]
        finally:
            server.terminate()
    assert_ends(child)


def test_a_run_warns_that_a_command_takes_no_temperature(start, publisher):
    client = start(script(SHOUT))
    key = client.headers["authorization"].removeprefix("Bearer ")
    brain = {"kind": "openai", "url": f"{client.base_url}v1", "model": PYTHON, "key": key}
    request = json.dumps({"messages": question()["messages"], "temperature": 0.2})
    result = wearer.wear(publisher.publish(built("puppet")), args=[f"infer:{request}"], brain=brain)
    assert "HI" in result.stdout and "asked for a temperature" in result.warnings[0]
