"""What is packed from an author's folder, and what is refused."""

import hashlib
import re

import pytest

import wearer
from support.hermits import ROOT
from support.scripts import script, write
from wearer.native.authoring.packer import shipped_runtime
from wearer.packing.packer import pack


def output(path, task="", **options):
    result = wearer.wear(path, task, **{"brain": str.upper, **options})
    assert result.status == "done", (result.error, result.stderr)
    return result.stdout


def refusal(folder, files):
    with pytest.raises(wearer.WearerError) as caught:
        wearer.pack(write(folder, files))
    assert caught.value.code == "bad_script"
    return caught.value.message.removeprefix(f"{folder}/")


def test_the_readme_shows_the_starter_in_15_lines_and_it_answers(tmp_path, model):
    [_, shown] = re.findall(r"^```python\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
    assert shown == (ROOT / "py/wearer/site/starter.py.txt").read_text()
    assert len(shown.splitlines()) == 15
    exec(shown, imported := {"__name__": "agent"})  # as the author's own tests do
    assert imported["mean"]([1, 3]) == 2
    model.script(("mean", {"numbers": [3, 5, 10]}), "It is 6.")
    assert output(write(tmp_path, {"agent.py": shown}), "Average 3, 5, 10", brain=model.brain) == "It is 6.\n"
    assert "6.0" in model.prompts[-1]


def test_siblings_packages_and_named_data_are_packed_and_nothing_else(tmp_path):
    body = """import importlib, helpers
from tools import deep
from loose.part import C
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    import unused, numpy
try:
    import yaml
except ImportError:
    pass
late = importlib.import_module("plugins." + "one")
print(helpers.A, deep.B, C, late.D, open("data/é.txt").read(), open("notes/a.md").read())"""
    packed = {
        "agent.py": script(body, 'data = ["data", "**/*.md"]', 'modules = ["plugins"]'),
        "helpers.py": "A = 1",
        "tools/__init__.py": "",
        "tools/deep.py": "from .base import B",
        "tools/base.py": "B = 2",
        "loose/part.py": "C = 3",
        "plugins/__init__.py": "",
        "plugins/one.py": "D = 4",
        "data/é.txt": "five",
        "notes/a.md": "six",
    }
    others = ("unused.py", "tools/other.py", "data/.env", "data/x.pyc", "notes/b.txt", ".git/c.md")
    path = write(tmp_path, packed | dict.fromkeys(others, "not Python"))
    assert wearer.pack(path).files == tuple(sorted(packed))
    assert output(path) == "1 2 3 4 five six\n"


def test_only_the_library_modules_that_are_imported_are_packed(tmp_path):
    small, large = (wearer.pack(write(tmp_path, {"agent.py": body})).shell for body in ("", "import asyncio"))
    assert b"lib/asyncio/" in large and b"lib/asyncio/" not in small


def test_line_ends_marks_order_and_place_do_not_change_the_bytes(tmp_path):
    files = {"agent.py": script("import b, a\nprint('''x\ny''')"), "a.py": "A = 1\n", "b.py": "B = 2\n"}
    windows = {name: "\ufeff" + files[name].replace("\n", "\r\n") for name in reversed(files)}
    first, second = wearer.pack(write(tmp_path / "one", files)), wearer.pack(write(tmp_path / "two", windows))
    in_memory = pack(shipped_runtime(), {name: text.encode() for name, text in windows.items()})
    assert first.shell == second.shell == in_memory.shell
    assert first.card["content_hash"] == hashlib.sha256(first.shell).hexdigest()


def test_the_script_is_not_run_by_packing(tmp_path):
    body = f"import pathlib\npathlib.Path({str(tmp_path / 'ran')!r}).touch()"
    wearer.pack(write(tmp_path, {"agent.py": f"import json, b\n{body}", "b.py": body}))
    assert not (tmp_path / "ran").exists()


def test_the_syntax_of_python_3_13_packs_on_any_python(tmp_path):
    files = {
        "agent.py": 'type N = int\ndef f[T = N](x: T):\n import b\n print(f"{b.D["k"]}{x}")\nf(2)',
        "b.py": 'class C[T]: ...\nimport fractions\nD = {"k": fractions.Fraction(1, 3)}',
    }
    assert output(write(tmp_path, files)) == "1/32\n"


def test_a_traceback_shows_the_authors_file_line_and_source(tmp_path):
    path = write(
        tmp_path, {"agent.py": script("import b\nb.fail()"), "b.py": "def fail():\n    return 1 / 0"}
    )
    stderr = wearer.wear(path, "", brain=str).stderr
    assert re.search(r'agent\.py", line 6.*\n +b\.fail\(\)', stderr)
    assert re.search(r'b\.py", line 2.*\n +return 1 / 0', stderr)


@pytest.mark.parametrize("declared", [[], ["query"], ["infer", "http_get"]])
def test_the_shell_imports_what_the_card_declares(tmp_path, declared):
    path = write(tmp_path, {"agent.py": script("", f"capabilities = {declared}", 'licence = "MIT"')})
    sheet = wearer.inspect(path)
    assert sheet["capabilities"] == sheet["card"]["required_capabilities"] == declared
    assert sheet["extras"] == {"licence": "MIT"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("x = 1\ndef f(:", "2: SyntaxError"),
        ("x = 1\nreturn x", "2: SyntaxError: 'return' outside function"),
        ("type N = int\nx = t'{N}'", "2: SyntaxError"),
        ("try:\n    pass\nexcept KeyError, OSError:\n    pass", "3: SyntaxError"),
        ("x = " + "(" * 500, "1: "),
        ("def f():\n    import nowhere", "2: There is no module “nowhere”"),
        ("import json.nothing", "1: There is no module “json.nothing”"),
        ("import Agent", "1: There is no module “Agent”"),
        ("from . import x", "1: This file is in no package"),
        ("import ctypes; ctypes.CDLL('c')", "1: `ctypes.CDLL` cannot work. .*C extensions"),
        ("import tkinter.ttk", "1: `tkinter` cannot work. .*no screen"),
        ("import socket; socket.socket()", "1: .*socket.* cannot work.*http_get"),
        ("import threading as t\nt.Thread().start()", "2: `threading.Thread` cannot work.*threads"),
        ("from concurrent.futures import ProcessPoolExecutor as P; P()", "1: .*cannot work"),
        ("open('out.txt', mode='w')", "1: A hermit cannot write"),
        ("open('/tmp/../out.txt', 'w')", "1: A hermit cannot write"),
        ("from urllib.request import urlopen\nurlopen(input())", '2: .*urlopen is not declared.*"http_get"'),
        ("try:\n    import nowhere\nexcept ImportError:\n    raise SystemExit", "2: There is no module"),
        ("open('./words.txt')", r"1: .* is not packed. Add data = \[\"words.txt\"\]"),
        ("import hermit\nhermit.http_get('')", r'2: .*capabilities = \["infer", "http_get"\]'),
        ("from hermit import query as q\n\nq('')", "3: hermit.query is not declared"),
        ("# coding: utf-7\n", "1: The file must be UTF-8"),
        (b"\n\n'\xe9'", "3: This is not UTF-8"),
    ],
)
def test_a_fault_in_the_code_is_reported_with_its_line(tmp_path, body, expected):
    assert re.match(f"agent.py:{expected}", refusal(tmp_path, {"agent.py": body, "words.txt": ""}))


@pytest.mark.parametrize(
    "body",
    [
        "open('/tmp/a.txt', 'w').close()\nopen('/tmp/a.txt')",
        "import os\nos.chdir('/tmp')\nopen('a.txt', 'w')",
        "import asyncio\nasyncio.to_thread(print)",
        "import socket\nEXPECTED = socket.timeout",
        "from urllib.request import Request, urlopen\nurlopen(Request('https://example.org', data=b'{}'))",
    ],
)
def test_what_the_runtime_allows_is_no_fault(tmp_path, body):
    assert wearer.pack(write(tmp_path, {"agent.py": body})).files == ("agent.py",)


def test_a_fault_in_a_sibling_names_that_file(tmp_path):
    files = {"agent.py": "import tools.a", "tools/a.py": "\n\nimport nowhere"}
    assert refusal(tmp_path, files).startswith("tools/a.py:3: There is no module")
    assert refusal(tmp_path, {"agent.py": "import random", "random.py": ""}).startswith(
        "random.py: This hides"
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("id = tally", "not valid TOML"),
        ('id = "a/b"', "cannot be a hermit's id"),
        ("version = 1.0", "must be text"),
        ('capabilities = "infer"', "must be a list"),
        ('capabilities = ["files"]', "no capability “files”"),
        ('capabilites = ["query"]', "Write `capabilities`"),
        ('dependencies = ["idna"]', "must stand above"),
        ('content_hash = "0"', "Packing writes"),
        ("budget = { seconds = -1 }", "`seconds` must be"),
        ('allowed_domains = ["not a host"]', "not a host"),
        ('follow_ups = "false"', "true or false"),
        ("follow_up = false", "Write `follow_ups`"),
        ("buffer_bytes = 1", "from 16"),
        ("buffer_bytes = 4194305", "to 4194304"),
        ("made = 2026-01-01", "A card is JSON"),
        ('modules = ["nowhere"]', "no module “nowhere”"),
        ('data = ["missing.txt"]', "No data file"),
        ('data = ["agent.p?", "agent.p[y]"]', "No data file"),
        pytest.param(f'data = ["{"*" * 200}x"]', "No data file", id="many stars"),
        pytest.param("a." * 50_000 + "b = 1", "nested too deeply", id="many dots"),
        pytest.param("a = " + "{ a.b.c = " * 30 + "1" + " }" * 30, "nested too deeply", id="many tables"),
        ('data = ["../outside.txt"]', "not inside the script's folder"),
        ('data = ["/outside.txt"]', "not inside the script's folder"),
    ],
)
def test_a_fault_in_the_card_block_is_reported_with_its_line(tmp_path, line, expected):
    (tmp_path / "outside.txt").touch()
    message = refusal(tmp_path / "hermit", {"agent.py": script("", 'skill = "x"', line)})
    assert message.startswith("agent.py:5: ") and expected in message


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("\n# /// script\n# dependencies = []\n", "2: This block is never closed"),
        ("# /// script\n#dependencies = []\n# ///", "2: In the script block, put a space"),
        ("# /// script\n# ///\n\n# /// script\n# ///", "4: This is a second script block"),
        ('# /// script\n# requires-python = ">=3.14"\n# ///', "2: A hermit runs on Python 3.13"),
        pytest.param(f'# /// script\n# requires-python = ">={"9" * 5000}"\n# ///', "2: A hermit", id="huge"),
        ('# /// script\n# id = "a"\n# ///', "2: “id” cannot stand here"),
        ('# /// script\n# dependencies = [\n#  "a",\n#  "b c",\n# ]\n# ///', "4: “b c” is not a requirement"),
        (script("", dependencies=["a @ file:///a.tar.gz"]), "2: A dependency cannot be an address"),
        (script("", dependencies=["a.tar.gz"]), "2: A dependency cannot be an address"),
    ],
)
def test_a_block_of_the_wrong_form_is_reported_with_its_line(tmp_path, source, expected):
    assert refusal(tmp_path, {"agent.py": source}).startswith(f"agent.py:{expected}")


@pytest.mark.parametrize("source", [script("", 'data = ["*.py"]'), "import linked"])
def test_a_link_out_of_the_folder_is_not_followed(tmp_path, source):
    write(tmp_path, {"private.py": "", "hermit/agent.py": ""})
    (tmp_path / "hermit/linked.py").symlink_to(tmp_path / "private.py")
    assert "leads out of the script's folder" in refusal(tmp_path / "hermit", {"agent.py": source})
