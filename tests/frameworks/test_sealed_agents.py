"""Agents that were written for a provider's SDK, sealed as they are, on every host."""

import json
import re
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest
import wasmtime
from playwright.sync_api import expect

import wearer
from support import pages
from support.hermits import ROOT
from support.loopback import StaticHost

pytestmark = pytest.mark.frameworks
SCRIPTS = Path(__file__).parent / "scripts"
PATIENT = {"timeout": 600_000}  # a first start imports the whole framework
TASK = "How many bolts are in stock?"
LOOK_UP = ("count_stock", {"part": "bolt"})
STOCK = {"part": "bolt", "count": 412}
# What the model says once it has the tool's result, and what the script then prints.
ENDINGS = {
    "on_openai": (json.dumps(STOCK), "Stock(part='bolt', count=412)"),
    "on_anthropic": ("There are 412.", "There are 412."),
    "on_pydantic_ai": (("final_result", STOCK), "Stock(part='bolt', count=412)"),
}


class Agent(NamedTuple):
    folder: Path
    shell: bytes
    url: str
    last_reply: object
    printed: str


@pytest.fixture(scope="module", params=ENDINGS)
def agent(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    packed = wearer.pack(SCRIPTS / f"{request.param}.py", out=folder)
    with StaticHost(folder) as host:
        yield Agent(folder, packed.shell, host.url, *ENDINGS[request.param])


@pytest.fixture
def scripted(agent, model):
    """Afterwards, the model must have been given the task and then the tool's result, and no key."""
    model.script(LOOK_UP, agent.last_reply)
    yield model
    assert [prompt.splitlines()[-1] for prompt in model.prompts] == [TASK, "412"]
    assert not any("authorization" in seen.headers for seen in model.requests)


def test_a_run_in_a_terminal_verifies_in_a_browser(agent, scripted, terminal, cli, api, publisher):
    printed = cli("run", agent.folder / "card.json", TASK, "--record", "a.run.json")
    assert printed.out == f"{agent.printed}\n"
    verify = "async ([proof, url]) => wearer.verify(proof, {shell: await (await fetch(url)).blob()})"
    verdict = api.evaluate(verify, [Path("a.run.json").read_text(), publisher.publish(agent.shell)["url"]])
    assert verdict["ok"], verdict


def test_a_run_in_the_page_verifies_in_a_terminal(agent, scripted, page, site, publisher, cli):
    card = json.loads((agent.folder / "card.json").read_text())
    card["url"] = publisher.publish(agent.shell)["url"]
    pages.open_card(page, site, card, TASK)
    pages.wear_it(page)
    expect(pages.output(page)).to_have_text(agent.printed, **PATIENT)
    expect(pages.status(page)).to_have_text("Done")
    assert "Verified" in cli("verify", pages.export(page)).out


def test_a_widget(agent, scripted, page, site):
    widget = f'<hermit-wear card="card.json" task="{TASK}"></hermit-wear>'
    (agent.folder / "index.html").write_text(f'<script src="{site}/embed.js" defer></script>{widget}')
    page.goto(agent.url)
    frame = pages.try_it(page)
    pages.wear_it(frame)
    expect(pages.output(frame)).to_have_text(agent.printed, **PATIENT)


def test_a_stock_host(agent, tmp_path):
    """All that the contract asks of a host, with none of our code."""
    replies, asked = [LOOK_UP, agent.last_reply], []

    def infer(caller, at, size):
        memory, said = caller.get("memory"), replies.pop(0)
        asked.append(json.loads(memory.read(caller, at, at + size)))
        if isinstance(said, tuple):
            said = json.dumps({"function_call": {"name": said[0], "args": said[1]}})
        return memory.write(caller, said.encode(), at)

    engine, i32, wasi = wasmtime.Engine(), wasmtime.ValType.i32(), wasmtime.WasiConfig()
    wasi.argv, wasi.stdout_file = ["hermit", TASK], str(tmp_path / "out")
    wasi.inherit_stderr()
    store, linker = wasmtime.Store(engine), wasmtime.Linker(engine)
    store.set_wasi(wasi)
    linker.define_wasi()
    linker.define_func("env", "infer", wasmtime.FuncType([i32, i32], [i32]), infer, access_caller=True)
    module = wasmtime.Module(engine, agent.shell)
    linker.instantiate(store, module).exports(store)["_start"](store)
    assert (tmp_path / "out").read_text() == f"{agent.printed}\n"
    assert asked[1]["messages"][-1] == {"role": "tool", "name": "count_stock", "content": "412"}


def test_the_readme_seals_an_ordinary_agent(terminal, cli, model):
    section = (ROOT / "README.md").read_text().partition("## Seal the agent")[2].partition("\n## ")[0]
    Path("trip.py").write_text(re.search(r"```python\n(.*?)```", section, re.S)[1])
    pack, run = (shlex.split(line) for line in re.findall(r"^    wearer (.*)", section, re.M))
    cli(*pack)
    model.script(("miles", {"km": 42.195}), "About 26.2 miles.")
    given = {"URL": model.brain["url"], "MODEL": "mock"}
    assert cli(*(given.get(word, word) for word in run)).out == "About 26.2 miles.\n"
    assert model.prompts[-1].startswith("26.21")
