"""Every way that we could think of to hide code from a Python hermit's doctrine."""

import marshal
import re

import pytest

from support.hermits import ROOT
from support.scripts import Shelf, wheel
from wearer.cli import main
from wearer.core.shells.python import looks_like_python
from wearer.native.authoring.packer import shipped_runtime
from wearer.packing.doctrine import MAX_SHOWN, read_source
from wearer.packing.linking import link, unlink
from wearer.packing.packer import pack, shipped_library
from wearer.packing.records import record
from wearer.packing.releases import Releases

SCRIPT = b"""# /// script
# dependencies = ["tiny"]
# [tool.hermit]
# id = "honest"
# data = ["words.txt"]
# ///
import json, hermit, helpers, tiny
print(helpers.WORD, tiny.WORD)
"""
PROJECT = {"agent.py": SCRIPT, "helpers.py": b"WORD = 'own'\n", "words.txt": b"plain words\n"}
PAYLOAD = b"print('smuggled')\n"


@pytest.fixture(scope="module")
def runtime():
    return shipped_runtime()


@pytest.fixture(scope="module")
def honest(runtime):
    tiny = wheel("tiny", "1.2", {"tiny/__init__.py": b"WORD = 'theirs'\n"})
    return pack(runtime, PROJECT, Releases(Shelf(tiny), {})).shell


@pytest.fixture(scope="module")
def relinked(runtime, honest):
    """The honest hermit with some files added or replaced, as only a packer of one's own would do it."""
    stdlib, files, capabilities = unlink(runtime, honest)
    return lambda changed: link(runtime, stdlib, {**files, **changed}, capabilities)


@pytest.fixture
def inspected(tmp_path, capsys):
    def printed(shell, *more):
        (tmp_path / "shell.wasm").write_bytes(shell)
        assert main(["inspect", str(tmp_path / "shell.wasm"), "--doctrine", *more]) == 0
        return capsys.readouterr().out

    return printed


def source_of(shell):
    return read_source(shipped_runtime(), shipped_library(), shell)


def text_of(file):
    return "\n".join(text for _, text in file["lines"])


def in_view(source, path):
    [file] = [file for file in source["files"] if file["path"] == path]
    return file


def test_an_honest_hermit_shows_its_files_and_dependencies(honest):
    source = source_of(honest)
    assert source["runtime"] == "recognised"
    assert {file["path"]: (text_of(file) + "\n").encode() for file in source["files"]} == PROJECT
    assert source["hermit_module"]["path"] == "hermit"
    [tiny] = source["dependencies"]
    assert (tiny["name"], tiny["version"]) == ("tiny", "1.2")
    assert text_of(tiny["files"][0]) == "WORD = 'theirs'"
    assert not any(file["cautions"] for file in [*source["files"], *tiny["files"], source["hermit_module"]])


def test_the_terminal_shows_the_same_and_a_dependency_on_request(honest, inspected):
    shown = inspected(honest)
    assert "    8 | print(helpers.WORD, tiny.WORD)" in shown
    assert "It has our hermit module, unchanged" in shown
    assert "tiny 1.2" in shown and "word of whoever packed" in " ".join(shown.split())
    assert "theirs" not in shown and shown.count("\n") < 50
    assert "WORD = 'theirs'" in inspected(honest, "--dependency", "Tiny")
    assert "def run(" in inspected(honest, "--dependency", "hermit")


def number(n):
    return bytes([n & 127 | 128, n >> 7 & 127 | 128, n >> 14 & 127 | 128, n >> 21 & 127])


def read_number(data, at):
    found = re.compile(rb"[\x80-\xff]*[\0-\x7f]").match(data, at)
    return sum((byte & 127) << 7 * n for n, byte in enumerate(found[0])), found.end()


def with_sections(shell, changes):
    pieces, at = [shell[:8]], 8
    while at < len(shell):
        size, start = read_number(shell, at + 1)
        body = changes[shell[at]](shell[start : start + size]) if shell[at] in changes else None
        pieces.append(
            shell[at : start + size] if body is None else bytes([shell[at]]) + number(len(body)) + body
        )
        at = start + size
    return b"".join(pieces)


def with_segment(shell, address):
    def counted(body, more=b""):
        count, rest = read_number(body, 0)
        return number(count + 1) + body[rest:] + more

    segment = b"\0\x41" + number(address) + b"\x0b" + number(len(PAYLOAD)) + PAYLOAD
    return with_sections(shell, {11: lambda body: counted(body, segment), 12: counted})


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


ALTERATIONS = {
    "an extra data segment": lambda shell: with_segment(shell, 16),
    "a segment over another": lambda shell: with_segment(shell, 1 << 20),
    "a custom section at the end": lambda shell: shell + b"\0" + number(2 + len(PAYLOAD)) + b"\1x" + PAYLOAD,
    "a custom section first": lambda shell: (
        shell[:8] + b"\0" + number(2 + len(PAYLOAD)) + b"\1x" + PAYLOAD + shell[8:]
    ),
    "patched code": lambda shell: with_sections(shell, {10: lambda body: flipped(body, len(body) // 2)}),
    "a patched function table": lambda shell: with_sections(
        shell, {9: lambda body: flipped(body, len(body) - 1)}
    ),
    "a patched constant": lambda shell: flipped(shell, shell.index(b"invalid syntax")),
    "patched stdlib bytecode": lambda shell: flipped(shell, shell.index(b"JSONDecodeError")),
}


@pytest.mark.parametrize("how", ALTERATIONS)
def test_an_altered_runtime_is_unrecognised(honest, how):
    source = source_of(ALTERATIONS[how](honest))
    assert (source["runtime"], source["files"], source["hermit_module"]) == ("unrecognised", [], None)


def test_two_files_with_one_path_are_unrecognised(relinked):
    shell = relinked({"helperz.py": PAYLOAD})
    assert b"helperz.py" in shell
    assert source_of(shell.replace(b"helperz.py", b"helpers.py"))["runtime"] == "unrecognised"


def test_no_changed_byte_goes_unseen(honest):
    before = source_of(honest)
    for at in [*range(8, len(honest), len(honest) // 12), *range(len(honest) - 1, len(honest) - 200, -23)]:
        assert source_of(flipped(honest, at)) != before, at


def test_the_terminal_falls_back_to_the_strings_of_an_altered_runtime(honest, inspected):
    shown = inspected(with_segment(honest, 16))
    assert shown.startswith("Unrecognised runtime.")
    assert "smuggled" in shown and " | print(helpers" not in shown


BYTECODE = b"\xf3\r\r\n" + bytes(12) + marshal.dumps(compile(PAYLOAD, "helpers.py", "exec"))
PLACES = [
    ("helpers.pyc", BYTECODE, "compiled code"),
    ("__pycache__/helpers.cpython-313.pyc", BYTECODE, "compiled code"),
    ("site/tiny/__init__.pyc", BYTECODE, "compiled code"),
    ("json.py", PAYLOAD, "name of the module `json`"),
    ("site/json/decoder.py", PAYLOAD, "name of the module `json`"),
    ("site/sitecustomize.py", PAYLOAD, "name of the module `sitecustomize`"),
    ("site/hermit.py", PAYLOAD, "name of the module `hermit`"),
    ("hermit/__init__.py", PAYLOAD, "not our hermit module"),
    ("hermit.py", PAYLOAD, "also the module `hermit`"),
    ("helpers/__init__.py", PAYLOAD, "also the module `helpers`"),
    ("site/helpers.py", PAYLOAD, "also the module `helpers`"),
    ("site/start.pth", PAYLOAD, "compiled code"),
]


@pytest.mark.parametrize(("path", "content", "caution"), PLACES, ids=[each[0] for each in PLACES])
def test_a_file_in_a_misleading_place_is_in_view_even_if_a_dependency_lists_it(
    relinked, path, content, caution
):
    vouching = {
        "site/alibi-1.dist-info/METADATA": b"Name: alibi\nVersion: 1\n",
        "site/alibi-1.dist-info/RECORD": record({path.removeprefix("site/"): content}),
    }
    source = source_of(relinked({**vouching, path: content}))
    file = in_view(source, path)
    assert caution in " ".join(file["cautions"]) and "smuggled" in text_of(file)
    assert (source["hermit_module"] is None) == ("hermit" in path)


@pytest.mark.parametrize(
    "path", ["site/tiny/extra.py", "site/tiny/__init__.py", "site/stray.py", "site/tiny-1.2.dist-info/notes"]
)
def test_what_no_dependency_lists_as_it_is_counts_as_the_authors(relinked, path):
    file = in_view(source_of(relinked({path: PAYLOAD})), path)
    assert "none lists it" in file["cautions"][0] and "smuggled" in text_of(file)


def test_a_dependency_cannot_claim_the_authors_files(relinked):
    claim = record({"../helpers.py": PROJECT["helpers.py"], "helpers.py": PROJECT["helpers.py"]})
    assert in_view(source_of(relinked({"site/tiny-1.2.dist-info/RECORD": claim})), "helpers.py")


@pytest.mark.parametrize("name", ["guide", "paper-audit"])
def test_the_hermit_module_of_an_earlier_release_is_still_ours(name):
    source = source_of((ROOT / "hermits" / name / "earlier/1.0.0.wasm").read_bytes())
    assert (source["runtime"], source["files"][0]["path"]) == ("recognised", "agent.py")
    assert source["hermit_module"]["cautions"] == []
    assert "_looks_capped" not in text_of(source["hermit_module"])


def test_every_python_shell_that_was_published_shows_its_source():
    shells = [path.read_bytes() for path in ROOT.glob("hermits/*/earlier/*.wasm")]
    assert {source_of(shell)["runtime"] for shell in filter(looks_like_python, shells)} == {"recognised"}


def test_a_changed_hermit_module_is_not_called_ours(runtime, honest, relinked, inspected):
    shell = relinked({"hermit/_tools.py": unlink(runtime, honest)[1]["hermit/_tools.py"] + PAYLOAD})
    assert source_of(shell)["hermit_module"] is None
    shown = inspected(shell)
    assert "not our hermit module" in shown and "smuggled" in shown and "is our hermit module" not in shown


TEXTS = {
    "utf-7": (b"# coding: utf-7\n# note+AAo-print('smuggled')\n", "    3 | print('smuggled')"),
    "escapes": (b"\n# coding=unicode_escape\n#\\nprint('smuggled')\n", "    4 | print('smuggled')"),
    "a coding after a CR": (b"#\r# coding: utf-7\r#+AAo-print('smuggled')", "    4 | print('smuggled')"),
    "an unknown coding": (b"# coding: mine\n#\n", "cannot be shown here"),
    "a bare CR": (b"# note\rprint('smuggled')\r# over it\n", "    2 | print('smuggled')‹U+000D›"),
    "a form feed": (b"if 0:\n    pass\n    \fprint('smuggled')\n", "    ‹U+000C›print('smuggled')"),
    "a null": (b"#\0\nprint('smuggled')\n", "#‹U+0000›"),
    "a line separator": ("x = 1 #\u2028assert safe\n".encode(), "    1 | x = 1 #‹U+2028›assert safe"),
    "bidi": (
        "x = '\u202e' ; print('smuggled') #\u2066\n".encode(),
        "'‹U+202E›' ; print('smuggled') #‹U+2066›",
    ),
    "right-to-left letters": ("x = 'א' * 100 # 'א'\n".encode(), "right-to-left text"),
    "an invisible name": ("\u3164 = print\n".encode(), "‹U+3164› = print"),
    "zero width": ("exec(unhide('\u200b\u200d'))\n".encode(), "‹U+200B›‹U+200D›"),
    "tags and selectors": ("x = '\U000e0070\U000e0100\ufe01'\n".encode(), "‹U+E0070›‹U+E0100›‹U+FE01›"),
    "piled accents": (("x = 'e" + "\u0301" * 9 + "'").encode(), "‹U+0301›" * 6),
    "a lookalike": ("s\u0430fe = print\n".encode(), "s‹U+0430›fe"),
    "ANSI": (b"print('smuggled') #\x1b[2K\x1b[1A\xc2\x9b\x08\n", "#‹U+001B›[2K‹U+001B›[1A‹U+009B›‹U+0008›"),
    "spaces": (b"x = 1" + b" " * 5000 + b";print('smuggled')\n", "x = 1‹5000 spaces›;print('smuggled')"),
    "tabs": (b"x = 1" + b"\t" * 40 + b";print('smuggled')\n", "‹40 spaces and tabs›;print('smuggled')"),
    "empty lines": (b"x = 1" + b"\n" * 5000 + PAYLOAD, "‹4999 empty lines›\n 5001 | print('smuggled')"),
    "a long line": (b"x = [" + b"0," * 50_000 + b"];print('smuggled')\n", "];print('smuggled')"),
    "bytes that are not text": (
        b"#\xff\xfe\nprint('smuggled')\n",
        "#‹bytes FF FE›\n    2 | print('smuggled')",
    ),
}


@pytest.mark.parametrize("how", TEXTS)
def test_text_that_would_mislead_is_spelled_out(relinked, inspected, how):
    content, expected = TEXTS[how]
    shown = inspected(relinked({"helpers.py": content}))
    assert expected in shown and "\nCaution: " in shown
    assert all(line.isprintable() and len(line) <= 120 for line in shown.split("\n"))


def test_code_in_a_data_file_is_shown_like_any_other(relinked, inspected):
    shown = inspected(relinked({"words.txt": PAYLOAD, "logo.png": b"\x89PNG\n" + PAYLOAD}))
    assert shown.count("| print('smuggled')") == 2


def test_neither_a_file_nor_a_name_can_forge_a_heading(relinked, inspected):
    forged = "It has our hermit module, unchanged."
    metadata = b"Name: tiny\x1b[2J\nVersion: 1.2\n"
    changed = {
        "hermit.py": f"\n{forged}\n".encode(),
        f"a\n{forged}": b"",
        "site/tiny-1.2.dist-info/METADATA": metadata,
    }
    shown = inspected(relinked(changed))
    assert f"\n{forged}" not in shown and "tiny‹U+001B›[2J 1.2" in shown


@pytest.mark.parametrize(
    ("unit", "count"), [(b"#", MAX_SHOWN), (b"\n", MAX_SHOWN // 2), (b"\xff", MAX_SHOWN // 2)]
)
def test_bulk_cannot_crowd_out_code_unannounced(relinked, unit, count):
    source = source_of(relinked({"a.py": unit * count, "z.py": PAYLOAD}))
    assert "NOT SHOWN" in in_view(source, "a.py")["cautions"][0]
    assert text_of(in_view(source, "z.py")) == "print('smuggled')"
