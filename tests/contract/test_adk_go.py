"""A real agent of Google's ADK, built outside the checkout with the Go kit's adapter."""

import json
import shutil

import pytest

from scripts.build_hermits import build_go
from support.hermits import ROOT
from support.sdks import GeminiSdk
from wearer.cli import main

pytestmark = pytest.mark.compilers


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """Go downloads the modules that go.sum pins."""
    folder = shutil.copytree(ROOT / "kits/go", tmp_path_factory.mktemp("kit") / "go") / "adk/example"
    build_go(folder, folder / "counter.wasm")
    assert main(["card", str(folder / "counter.wasm")]) == 0
    return folder


def test_it_calls_its_tool_and_answers(example, publisher, wear, engine, verify_on):
    card = json.loads((example / "card.json").read_bytes())
    assert card["required_capabilities"] == ["infer"]
    del card["url"]
    published = publisher.publish((example / "counter.wasm").read_bytes(), **card)
    with GeminiSdk() as server:
        server.moves = [
            ("count_words", {"text": "the tide is in"}),
            [("count_words", {"text": "low water"}), ("count_words", {"text": "ebb"})],
            '{"total": 7}',
        ]
        result = wear(published, task="Count them all.", brain=server.brain)
    assert (result["status"], result["stdout"], result["warnings"]) == ("done", '{"total": 7}\n', []), result

    last = server.requests[-1].json
    assert "Count with the tool." in last["systemInstruction"]["parts"][0]["text"]
    [declared] = last["tools"][0]["functionDeclarations"]
    assert declared["parametersJsonSchema"]["properties"] == {"text": {"type": "string"}}
    assert last["generationConfig"] == {
        "temperature": 0.2,
        "responseMimeType": "application/json",
        "responseJsonSchema": {
            "type": "object",
            "properties": {"total": {"type": "integer"}},
            "required": ["total"],
        },
    }
    results = [[part["functionResponse"] for part in content["parts"]] for content in last["contents"][2::2]]
    assert [[(each["id"], json.loads(each["response"]["result"])) for each in turn] for turn in results] == [
        [("issued", {"words": 4})],
        [("issued", {"words": 2}), ("issued1", {"words": 1})],
    ]
    other = "browser" if engine == "native" else "native"
    assert verify_on(other, result["proof"])["ok"]
