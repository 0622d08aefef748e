"""Builds the Go and Rust starters as their READMEs say, outside the checkout, and wears them."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

import wearer
from hermit.testing import call
from scripts import toolchains
from scripts.build_hermits import build_go
from support.hermits import ROOT
from wearer.cli import main

pytestmark = pytest.mark.compilers


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path):
    monkeypatch.setenv("WEARER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GOPROXY", "off")


def pin(shell):
    assert main(["card", str(shell)]) == 0
    assert json.loads(shell.with_name("card.json").read_bytes())["required_capabilities"] == ["infer"]


def wear(folder, *replies):
    """The result, and the requests that the hermit made."""
    left = iter(replies)
    result = wearer.wear(folder / "card.json", task="Count.", brain=lambda prompt: next(left))
    return result, [step["request"] for step in result.proof["steps"]]


@pytest.fixture
def fork(site, tmp_path):
    assert main(["new", "mine", "--hermits", str(tmp_path)]) == 0
    return tmp_path / "mine"


def test_a_new_go_hermit_builds_offline(fork):
    build_go(fork, fork / "mine.wasm")
    pin(fork / "mine.wasm")
    result, requests = wear(fork, "CALC: 6 * 7", "It is 42.")
    assert result.stdout == "It is 42.\n"
    assert requests[1].endswith("6 * 7 = 42")


def test_the_go_kits_loop(fork):
    (fork / "calculator.go").unlink()
    (fork / "main.go").write_text(
        re.search(r"```go\n(.*?)```", (ROOT / "kits/go/README.md").read_text(), re.S)[1]
    )
    card = json.loads((fork / "card.json").read_bytes())
    (fork / "card.json").write_text(json.dumps(card | {"interface": "JSON {system, messages, tools}"}))
    build_go(fork, fork / "mine.wasm")
    pin(fork / "mine.wasm")

    long = call("count_words", text="a " * 100_000)
    result, requests = wear(fork, call("count_words", text=3), long, long, "Many.")
    assert result.stdout == "Many.\n"
    before_repeating, last = map(json.loads, requests[2:])
    results = [each["content"] for each in before_repeating["messages"] if each["role"] == "tool"]
    assert results == ["Error: give the text as a string", "100000"]
    assert "too long to repeat" in requests[2]
    assert "tools" not in last and last["messages"][0]["content"].endswith("\n100000")


def test_the_rust_kit_fails_for_rows_left_out(tmp_path):
    folder = shutil.copytree(ROOT / "kits/rust", tmp_path / "mine")
    (folder / "src/main.rs").write_text(
        """mod hermit;
        fn main() { for sql in ["SELECT * FROM t", "SELECT count(*) FROM t"] {
            println!("{}", hermit::query(sql).unwrap_or_else(String::from));
        } }"""
    )
    (folder / "t.csv").write_text("n\n" + "7\n" * 1401)
    flags = ["--edition", "2021", "src/main.rs", "-o", "word-count.wasm"]
    subprocess.run([*toolchains.wasi_rustc(), *flags], cwd=folder, check=True)
    assert main(["card", str(folder / "word-count.wasm")]) == 0
    result = wearer.wear(folder / "card.json", task="", brain=str, grants={"query": [folder / "t.csv"]})
    cut, whole = result.stdout.splitlines()
    assert "do not fit" in cut and json.loads(whole)["rows"] == [[1401]]


def test_the_rust_starter(tmp_path):
    folder = shutil.copytree(ROOT / "kits/rust", tmp_path / "mine")
    flags = re.search(r"^rustc --target \S+ (.*)", (folder / "README.md").read_text(), re.M)[1]
    subprocess.run([*toolchains.wasi_rustc(), "-Dwarnings", *shlex.split(flags)], cwd=folder, check=True)
    pin(folder / "word-count.wasm")

    result, requests = wear(folder, "COUNT: the tide is in", "Four, für dich.")
    assert (result.exit_code, result.stdout) == (0, "Four, für dich.\n")
    assert requests[1].endswith('"the tide is in" has 4 words.')
    result, requests = wear(folder, *["COUNT: again"] * 8)
    assert (result.exit_code, result.stderr) == (
        1,
        "word-count: the model kept counting and gave no answer\n",
    )
