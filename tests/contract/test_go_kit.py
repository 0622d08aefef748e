"""The Go kit's inputs, questions and files, in compiled guests."""

import json
import re
import shutil

import pytest
import wasmtime

from scripts.build_hermits import build_go
from support.hermits import ROOT
from support.wearing import files_of

pytestmark = pytest.mark.compilers

README = (ROOT / "kits/go/README.md").read_text(encoding="utf-8").partition("## Inputs")[2]
KINDS = r"""package main
import ("log"; "hermit")
type Day string
func main() {
	var in struct {
		Due    Day               `json:"due,omitempty"`
		Topic  string            `json:"topic"`
		Pay    *float64          `json:"pay"`
		Papers []hermit.Document `json:"papers,omitempty"`
		Asks   bool              `json:"asks,omitempty"`
	}
	if err := hermit.ReadInputs(&in); err != nil { log.Fatal(err) }
	if in.Asks { in.Topic, _ = hermit.Ask("About what?") }
	hermit.Save("raw.bin", []byte{0xff, 0, 0x1e})
	hermit.Save("topic.txt", in.Topic)
	hermit.Return(in)
}
"""
DOCUMENT = {"type": "object", "format": "document"}
INPUTS = {
    "due": {"type": "string", "format": "date"},
    "topic": {"type": "string"},
    "pay": {"type": "number"},
    "papers": {"type": "array", "items": DOCUMENT},
    "asks": {"type": "boolean"},
}


@pytest.fixture(scope="module")
def shells(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    shutil.copytree(ROOT / "kits/go", folder / "hermit")
    (folder / "go.mod").write_text("module m\ngo 1.24\nrequire hermit v0.0.0\nreplace hermit => ./hermit\n")
    built = {}
    for name, source in ("readme", re.search(r"```go\n(.*?)```", README, re.S)[1]), ("kinds", KINDS):
        (folder / "main.go").write_text(source, encoding="utf-8")
        build_go(folder, folder / "shell.wasm")
        built[name] = (folder / "shell.wasm").read_bytes()
    return built


def test_the_readmes_example(wear, verify_on, engine, publisher, model, shells, tmp_path):
    card = publisher.publish(shells["readme"], **json.loads(re.search(r"```json\n(.*?)```", README, re.S)[1]))
    (tmp_path / "cv.txt").write_text("Ten years of Go.")
    model.script("Say more.\nAnd less.")
    result = wear(card, inputs={"cv": tmp_path / "cv.txt"}, answers=["Manager"])
    assert model.prompts == ["Be kind. Review this CV for the role of Manager.\nTen years of Go."]
    assert (result["stdout"], result["stderr"]) == (
        "- **role:** Manager\n- **advice:** Say more.\n  And less.\n",
        "",
    )
    assert result["data"] == {"role": "Manager", "advice": "Say more.\nAnd less."}
    assert files_of(result) == {"advice.txt": b"Say more.\nAnd less."}
    assert '\x1ehermit:progress {"text":"Reading cv.txt"}\n' in result["proof"]["end"]["stderr"]
    assert verify_on("browser" if engine == "native" else "native", result["proof"])["ok"]


def test_each_kind_of_input_and_an_answer_of_two_lines(wear, publisher, shells, tmp_path):
    card = publisher.publish(shells["kinds"], asks=True, inputs={"type": "object", "properties": INPUTS})
    (tmp_path / "a.txt").write_text("Tides")
    given = {
        "due": "2026-01-31",
        "topic": "x",
        "pay": "£1,200.50",
        "papers": [tmp_path / "a.txt"],
        "asks": "yes",
    }
    result = wear(card, inputs=given, answers=["Zoë\nand <b>"])
    papers = [{"name": "a.txt", "text": "Tides"}]
    assert result["data"] == given | {"topic": "Zoë\nand <b>", "pay": 1200.5, "papers": papers, "asks": True}
    assert "- **papers:**\n  - - **name:** a.txt\n    - **text:** Tides\n" in result["stdout"]
    assert files_of(result) == {"raw.bin": b"\xff\0\x1e", "topic.txt": "Zoë\nand <b>".encode()}


@pytest.fixture(scope="module")
def on_stock_host(shells, tmp_path_factory):
    """wasmtime's own WASI, and a silent model. Gives the exit status, stdout and stderr."""
    engine, folder = wasmtime.Engine(), tmp_path_factory.mktemp("stock")
    modules = {name: wasmtime.Module(engine, shell) for name, shell in shells.items()}
    linker, i32 = wasmtime.Linker(engine), wasmtime.ValType.i32()
    linker.define_wasi()
    linker.define_func("env", "infer", wasmtime.FuncType([i32, i32], [i32]), lambda at, length: 0)

    def run(name, argument, typed=b""):
        (folder / "in").write_bytes(typed)
        store, wasi = wasmtime.Store(engine), wasmtime.WasiConfig()
        wasi.argv = [name, argument]
        wasi.stdin_file, wasi.stdout_file, wasi.stderr_file = (
            str(folder / each) for each in ("in", "out", "err")
        )
        store.set_wasi(wasi)
        with pytest.raises(wasmtime.ExitTrap) as ended:
            linker.instantiate(store, modules[name]).exports(store)["_start"](store)
        return ended.value.code, (folder / "out").read_text("utf-8"), (folder / "err").read_text("utf-8")

    return run


def test_a_stock_host_is_asked_until_a_choice_is_typed(on_stock_host):
    status, out, err = on_stock_host("readme", "Ten years of Go.", b"boss\n manager \r\n")
    assert (status, err.count("Which role")) == (0, 2) and "**role:** Manager" in out
    status, out, err = on_stock_host("readme", "Ten years of Go.", b"boss\n")
    assert (status, out) == (1, "") and "a question got no answer" in err


@pytest.mark.parametrize("text", ["tides", "null", '{"topic": "a", "other": 1}'])
def test_other_text_goes_to_the_first_text_input(on_stock_host, text):
    assert on_stock_host("kinds", text)[1] == f"- **topic:** {text}\n- **pay:** (none)\n"


@pytest.mark.parametrize(
    ("argument", "said"),
    [
        ("{}", '"topic" is missing'),
        ("", '"topic" is missing'),
        ('{"topic": "a", "pay": "b"}', '"pay" does not fit'),
    ],
)
def test_a_wrong_input_is_refused_by_name(on_stock_host, argument, said):
    status, out, err = on_stock_host("kinds", argument)
    assert (status, out) == (1, "") and said in err
