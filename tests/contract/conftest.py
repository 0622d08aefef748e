"""Every test in this folder runs twice: on wasmtime, and in Chromium through wearer.js."""

import base64
import json
import socket
from functools import partial

import pytest

import wearer
from support import pages
from support.hermits import built
from support.model import MockModel
from support.openalex import MockOpenAlex
from support.wearing import wear_as_json
from wearer.native.engine.runner import WasmtimeEngine

CALL = """async ([name, text]) => {
  const args = JSON.parse(text, (key, value) =>
    value?.base64 === undefined ? value : new File([Uint8Array.fromBase64(value.base64)], value.name));
  if (name !== "wear") return JSON.stringify(await wearer[name](...args));
  const reasoning = [];
  const onEvent = (event) => event.private?.reasoning && reasoning.push(event.private.reasoning);
  const { answers, ...options } = args[0];
  const asked = [];
  const ask = (question) => (asked.push(question), answers.shift() ?? null);
  const result = await wearer.wear({ ...options, onEvent, ask: answers && ask });
  const files = {};
  for (const [name, file] of Object.entries(result.files)) files[name] = (await file.bytes()).toBase64();
  return JSON.stringify({ ...result, files, reasoning, ...(answers && { asked }) });
}"""


def call(page, name, *args):
    return json.loads(page.evaluate(CALL, [name, json.dumps(args, default=as_file)]))


def as_file(path):
    return {"name": path.name, "base64": base64.b64encode(path.read_bytes()).decode()}


@pytest.fixture(scope="module")
def warm_page(browser, site, pytestconfig):
    context = browser.new_context()
    if pytestconfig.getoption("--without-jspi"):
        context.add_init_script(pages.WITHOUT_JSPI)
    pages.preset(context, remote_index="")
    yield pages.open_api(context.new_page(), site)
    context.close()


# The page starts a new worker for each new address of a model, so the mocks keep theirs from test to test.
@pytest.fixture(scope="module")
def model_socket():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.fixture(scope="module")
def provider_socket():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.fixture
def model(model_socket):
    with MockModel(model_socket) as server:
        yield server


@pytest.fixture
def openalex():
    with MockOpenAlex() as server:
        yield server
    assert not server.rejected


@pytest.fixture
def without_waits(monkeypatch):
    """On wasmtime, the pause before a retry takes no real time."""
    monkeypatch.setattr(WasmtimeEngine, "sleep", lambda engine, seconds: engine.check())


@pytest.fixture(params=["native", "browser"])
def engine(request):
    return request.param


@pytest.fixture
def wear_on(request, model):
    def wear(engine, card, **options):
        options = {"card": card, "brain": model.brain, **options}
        if engine == "native":
            return wear_as_json(options)
        return call(request.getfixturevalue("warm_page"), "wear", options)

    return wear


@pytest.fixture
def wear(wear_on, engine):
    return partial(wear_on, engine)


@pytest.fixture
def puppet(wear, publisher):
    """Runs the Go guest that takes its arguments as commands. `card` holds further card fields."""
    return lambda *args, card=None, **options: wear(
        publisher.publish(built("puppet"), **(card or {})), args=list(args), **options
    )


@pytest.fixture
def verify_on(request, tmp_path):
    def verify(engine, proof, **options):
        if engine == "browser":
            return call(request.getfixturevalue("warm_page"), "verify", proof, options)
        (tmp_path / "a.run.json").write_text(proof if isinstance(proof, str) else json.dumps(proof))
        return vars(wearer.verify(tmp_path / "a.run.json", **options))

    return verify


@pytest.fixture
def verify(verify_on, engine):
    return partial(verify_on, engine)
