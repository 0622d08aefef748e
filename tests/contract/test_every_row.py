"""The kits give every row of a query, or fail, though the wearer caps each reply."""

import json
import re
import shutil

import pytest

from scripts.build_hermits import build_go
from support.hermits import ROOT
from wearer.native.authoring.packer import pack_script

PYTHON = """# /// script
# [tool.hermit]
# capabilities = ["query"]
# ///
import json, sys, hermit
for sql in sys.argv[1:]:
    print(json.dumps(hermit.query(sql)))
"""
GO = """package main
import ("fmt"; "os"; "hermit")
func main() { for _, sql := range os.Args[1:] { fmt.Println(hermit.Query(sql)) } }
"""
HEIGHTS = [n % 50 / 10 for n in range(1400)] + [6.9]


@pytest.fixture
def tides(tmp_path):
    rows = "".join(f"Leith,{metres},${n}\n" for n, metres in enumerate(HEIGHTS))
    (tmp_path / "tides.csv").write_text(f"port,metres,dues\n{rows}")
    return {"query": [tmp_path / "tides.csv"]}


@pytest.fixture(scope="module", params=["python", pytest.param("go", marks=pytest.mark.compilers)])
def shell(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    if request.param == "python":
        (folder / "agent.py").write_text(PYTHON)
        return pack_script(folder).shell
    shutil.copytree(ROOT / "kits/go", folder / "hermit")
    (folder / "go.mod").write_text("module m\ngo 1.24\nrequire hermit v0.0.0\nreplace hermit => ./hermit\n")
    (folder / "main.go").write_text(GO)
    build_go(folder, folder / "m.wasm")
    return (folder / "m.wasm").read_bytes()


@pytest.fixture
def ask(wear, publisher, shell, tides):
    def ask(*queries):
        card = publisher.publish(shell, required_capabilities=["query"])
        result = wear(card, args=list(queries), grants=tides)
        assert result["status"] == "done", result
        ask.requests = [step["request"] for step in result["proof"]["steps"]]
        return [json.loads(line) for line in result["stdout"].splitlines()]

    return ask


def test_the_manuals_example_finds_the_highest_tide_in_the_last_row(wear, publisher, model, tides, tmp_path):
    manual = (ROOT / "docs/hermit-module.md").read_text(encoding="utf-8")
    (tmp_path / "agent.py").write_text(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    packed = pack_script(tmp_path / "agent.py")
    fields = {key: packed.card[key] for key in ("required_capabilities", "interface")}
    model.script(("tide", {"port": "Leith"}), "Done.")
    result = wear(publisher.publish(packed.shell, **fields), args=["How high?"], grants=tides)
    assert json.loads(result["proof"]["steps"][-1]["request"])["messages"][-1]["content"] == "6.9"


def test_every_row_comes_once_and_in_order(ask):
    plain, ordered, wide, limited, shuffled = ask(
        " SELECT metres, metres FROM tides ;\n",
        "SELECT dues FROM tides WHERE port <> 'random()' ORDER BY metres DESC, dues -- highest first",
        "SELECT dues, repeat('x', 900) FROM tides",
        "WITH t AS (SELECT dues FROM tides) SELECT * FROM t LIMIT 1100 OFFSET 5",
        "SELECT dues FROM tides ORDER BY random() LIMIT 100",
    )
    assert ask.requests[1] == "SELECT * FROM (\nSELECT metres, metres FROM tides\n) LIMIT -1 OFFSET 1000"
    assert list(plain) == ["cols", "rows", "warnings"] and len(plain["warnings"]) == 1
    assert (plain["cols"], plain["rows"]) == (["metres"] * 2, [[metres] * 2 for metres in HEIGHTS])
    assert ordered["rows"] == [[n] for n in sorted(range(1401), key=lambda n: -HEIGHTS[n])]
    assert [row[0] for row in wide["rows"]] == list(range(1401))
    assert limited["rows"] == [[n] for n in range(5, 1105)]
    assert len({n for (n,) in shuffled["rows"]}) == 100


def test_rows_that_cannot_all_be_had_are_an_error(ask):
    errors = {
        "SELECT dues FROM tides ORDER BY RANDOM ()": "other rows each time",
        "SELECT repeat('x', iif(dues = 1200, 300000, 1)) FROM tides": "one row is too large",
        "SELECT dues FROM tides; -- all of them": "as a subquery",
        "SELECT nope FROM tides": "no such column",
    }
    for said, reply in zip(errors.values(), ask(*errors), strict=True):
        assert list(reply) == ["error"] and said in reply["error"]
