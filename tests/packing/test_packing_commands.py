"""The commands and plug-ins that take a script."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import wearer
from support import docs
from support.scripts import script, write
from wearer.cli import main

ECHO = "import sys, hermit\nprint(hermit.infer(sys.argv[1]))"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEARER_URL", model.brain["url"])
    monkeypatch.setenv("WEARER_MODEL", "mock")


def test_a_new_script_runs_packs_and_verifies(model, capsys):
    assert main(["new", "abacus", "--python"]) == 0
    assert main(["new", "abacus", "--python"]) == 1
    assert main(["run", "hermits/abacus"]) == 1
    assert capsys.readouterr().err.count("was given no task") == 1
    assert main(["pack", "hermits/abacus/agent.py", "--out", "out"]) == 0
    card = json.loads(Path("out/card.json").read_bytes())
    assert (card["id"], sorted(path.name for path in Path("out").iterdir())) == (
        "abacus",
        ["abacus.wasm", "card.json", "runtime-LICENSES.txt"],
    )
    for name in ("hermits/abacus/agent.py", "hermits/abacus", "out"):
        capsys.readouterr()
        assert main(["run", name, "Hi", "--hash", card["content_hash"], "--record", "a.run.json"]) == 0
        assert tuple(capsys.readouterr()) == ("echo Hi\n", "")
    for shell in ("out/abacus.wasm", "hermits/abacus/agent.py"):
        assert main(["verify", "a.run.json", "--shell", shell]) == 0
    assert main(["inspect", "hermits/abacus/agent.py"]) == 0
    assert card["content_hash"] in capsys.readouterr().out


def test_a_script_may_have_any_name_and_no_block(capsys):
    write(Path(), {"my echo.py": ECHO, "bad.py": "\nimport nowhere"})
    assert wearer.pack("my echo.py").card["id"] == "my-echo"
    assert wearer.wear("my echo.py", "hi", brain=str.upper).stdout == "HI\n"
    refused = wearer.wear("bad.py", "hi", brain=str.upper)
    assert (refused.status, refused.error.code, refused.error.message[:9]) == (
        "refused",
        "bad_script",
        "bad.py:2:",
    )
    assert main(["pack", "missing.py", "--out", "out"]) == 1
    assert "There is no script “missing.py”" in capsys.readouterr().err
    assert not Path("out").exists()


def test_pack_replaces_only_its_own_card(capsys):
    write(Path(), {"a/agent.py": ECHO, "b/agent.py": ECHO})
    assert [main(["pack", name, "--out", "out"]) for name in "aab"] == [0, 0, 1]
    assert json.loads(Path("out/card.json").read_bytes())["id"] == "a"
    assert main(["pack", "a", "--out", "a"]) == 1
    assert "would hide its later edits" in capsys.readouterr().err


def test_build_packs_a_folder_and_holds_its_recording_to_the_source(capsys):
    path = write(Path("hermits/echo"), {"agent.py": script(ECHO, 'recording = "demo.run.json"')})
    assert main(["run", "hermits/echo", "Hi", "--record", "hermits/echo/demo.run.json"]) == 0
    assert main(["build", "www", "--hermits", "hermits"]) == 0
    assert wearer.wear("echo", "hi", index="www", brain=str.upper).stdout == "HI\n"
    assert wearer.verify(next(Path("www/hermits/echo").glob("*.run.json")), index="www").ok
    wearer.pack(path, "packed/echo")
    assert main(["build", "other", "--hermits", "packed"]) == 0
    assert Path("other/api/functions").read_bytes() == Path("www/api/functions").read_bytes()

    for edit, expected in (
        ("print()", "record the run again"),
        ("import nowhere", "agent.py:8: There is no"),
    ):
        path.write_text(script(f"{ECHO}\n{edit}", 'recording = "demo.run.json"'))
        assert main(["build", "www", "--hermits", "hermits"]) == 1
        assert expected in capsys.readouterr().err


def test_an_edit_beside_a_packed_shell_is_not_passed_over(capsys):
    files = {"agent.py": "import words\r\nprint(words.W)", "words.py": "W = 'old'"}
    wearer.pack(write(Path("draft"), files), "hermits/a")
    write(Path("hermits/a"), files)
    assert wearer.wear("hermits/a", "", brain=str).stdout == "old\n"
    write(Path("hermits/a"), {"words.py": "W = 'new'"})
    for command in (["run", "hermits/a"], ["build", "www", "--hermits", "hermits"]):
        assert main(command) == 1
        assert "words.py has changed since" in capsys.readouterr().err
    Path("hermits/a/card.json").unlink()
    assert wearer.wear("hermits/a", "", brain=str).stdout == "new\n"


def test_serve_lists_a_script():
    write(Path("hermits/echo"), {"agent.py": ECHO})
    command = [sys.executable, "-m", "wearer", "serve", "--port", "0", "--hermits", "hermits"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            index = server.stdout.readline().strip()
            assert wearer.wear("echo", "hi", index=index, brain=str.upper).stdout == "HI\n"
        finally:
            server.terminate()


@pytest.mark.parametrize("tool", [["mkdocs", "build", "--strict"], ["sphinx", "-W", "text", "site"]])
def test_the_docs_plug_ins_take_a_script(tool):
    files = {
        "hermits/echo/agent.py": script(ECHO, 'skill = "Echoes."'),
        "mkdocs.yml": "site_name: A\nplugins:\n  - hermit-wearer:\n      hermits: hermits",
        "docs/index.md": "```hermit\ncard: echo\n```\n",
        "text/conf.py": "extensions = ['wearer.docs.sphinx']\nwearer_hermits = '../hermits'",
        "text/index.rst": "A\n=\n\n.. hermit:: echo\n",
    }
    write(Path(), files)
    subprocess.run([sys.executable, "-m", *tool], check=True)
    assert docs.elements(Path("site/index.html"))[0]["skill"] == "Echoes."
    assert wearer.wear("echo", "hi", index="site/hermit-wearer", brain=str.upper).stdout == "HI\n"
