"""Runs the programs in clients/ as they are. They check their results; these tests check the mocks."""

import base64
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from released.materials import HERE, PUPPET, RIDDLER, TIDES
from support.loopback import Reply

CLIENTS = HERE / "clients"
OTHER_DIALECTS = {
    "/v1/responses": {
        "status": "completed",
        "output": [{"type": "message", "content": [{"type": "output_text", "text": "responses"}]}],
    },
    "/v1/messages": {"content": [{"type": "text", "text": "anthropic"}], "stop_reason": "end_turn"},
    "/v1/models/mock:generateContent": {
        "candidates": [{"content": {"parts": [{"text": "gemini"}]}, "finishReason": "STOP"}]
    },
}


@pytest.fixture
def host(serve):
    return serve({"*": "high water"})


@pytest.fixture
def world(publisher, model, host):
    """An index of two hermits, a host, and a model that echoes but is busy at the first "flaky"."""
    publisher.publish(PUPPET.read_bytes(), "puppet", allowed_domains=[host.url])
    publisher.routes["/riddler.json"] = publisher.publish(RIDDLER, "riddler", required_capabilities=["infer"])
    model.routes.update(OTHER_DIALECTS)
    model.answer = lambda prompt: (
        Reply("busy", 503) if prompt == "flaky" and model.prompts.count(prompt) == 1 else f"echo {prompt}"
    )
    return {"index": publisher.url, "model": model.brain["url"], "host": host.url}


def run_client(command, world, folder, **variables):
    shutil.copy(PUPPET, folder / "puppet.wasm")
    shutil.copy(TIDES, folder)
    (folder / "riddler.wasm").write_bytes(RIDDLER)
    variables |= {name.upper(): url for name, url in world.items()}
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, timeout=600
    )
    assert (done.returncode, done.stdout.splitlines()[-1:]) == (0, ["all checked"]), done.stdout + done.stderr


def assert_key_and_secrets_arrived(model, host):
    assert "Bearer model-key" in [seen.headers.get("authorization") for seen in model.requests]
    seen = {seen.path: seen for seen in host.requests}
    assert seen.keys() == {"/header", "/param", "/basic"}
    assert seen["/header"].headers["x-key"] == seen["/param"].query["key"] == "user:hush-hush"
    assert seen["/basic"].headers["authorization"] == f"Basic {base64.b64encode(b'user:hush-hush').decode()}"


def test_the_javascript_client(api, site_folder, world, model, host):
    shutil.copy(CLIENTS / "client.js", site_folder / "released-client.js")
    run = "async (world) => (await import('./released-client.js')).default(world)"
    assert api.evaluate(run, world) == "all checked"
    assert_key_and_secrets_arrived(model, host)


def test_the_shell_client(world, model, host, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    run_client(["sh", CLIENTS / "client.sh"], world, tmp_path, PORT=str(port))
    assert_key_and_secrets_arrived(model, host)
