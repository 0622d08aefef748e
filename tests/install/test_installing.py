import os
import subprocess
import sys
import urllib.request

import pytest
from playwright.sync_api import expect

from support.hermits import ROOT
from support.loopback import StaticHost
from support.pages import open_card, status, wear_it

pytestmark = pytest.mark.install


def assert_serves_the_site(address, page):
    with urllib.request.urlopen(f"{address}wearer.js") as reply:
        assert reply.headers.get_content_type() == "text/javascript"
    open_card(page, address.rstrip("/"), "hello", "Hi")
    wear_it(page)
    expect(status(page)).to_have_text("Done")


def test_serve_py_works_in_a_fresh_clone_and_leaves_it_clean(clone, served, page):
    assert_serves_the_site(served, page)
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=clone) == b""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_wearer_packs_runs_serves_and_builds(clone, wheel, tmp_path, page, model, source):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    scripts = tmp_path / "venv/bin"
    target = wheel if source == "wheel" else f"git+{clone.as_uri()}"
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    subprocess.run([*pip, "install", "-q", target], check=True)
    # Packing needs this computer's way to the package index.
    plain = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    no_node = {"cwd": tmp_path, "env": {**plain, "PATH": str(scripts)}, "text": True}

    def wearer(*words):
        return subprocess.check_output([scripts / "wearer", *words], **no_node)

    wearer("new", "tally", "--python")
    wearer("pack", "hermits/tally/agent.py", "--out", "packed")
    brain = "--url", model.brain["url"], "--model", "mock"
    model.script(("mean", {"numbers": [3, 5, 10]}), "It is 6.")
    assert wearer("run", "packed", "Average.", *brain) == "It is 6.\n"

    wearer("pack", ROOT / "tests/frameworks/scripts/on_pydantic_ai.py", "--out", "stock")
    model.script(("count_stock", {"part": "bolt"}), ("final_result", {"part": "bolt", "count": 412}))
    assert wearer("run", "stock", "Bolts?", *brain) == "Stock(part='bolt', count=412)\n"
    assert model.prompts[-1].endswith("412")

    model.script("Served.", "Built.")
    serve = [scripts / "wearer", "serve", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, **no_node) as server:
        try:
            assert_serves_the_site(server.stdout.readline().strip(), page)
        finally:
            server.terminate()

    # What it builds needs no other origin.
    wearer("build", "www/a/b")
    with StaticHost(tmp_path / "www") as host:
        blocked = []
        allowed = (f"{host.url}/", f"{model.url}/", "blob:")
        page.context.route(
            lambda url: not url.startswith(allowed), lambda route: (blocked.append(route), route.abort())
        )
        open_card(page, f"{host.url}/a/b", "hello", "Hi")
        wear_it(page)
        expect(status(page)).to_have_text("Done")
        assert not blocked
