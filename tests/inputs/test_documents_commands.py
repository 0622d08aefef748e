"""`wearer text`, `--task-file`, and the same from Python."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import wearer
from support.documents import as_pdf, as_word
from support.hermits import ROOT
from support.pdfs import PICTURE, Pdf
from wearer.cli import main

TEXT = "say:χ² = 5.20"  # which the puppet prints
SCAN = Pdf().page(PICTURE).finish()


@pytest.fixture(autouse=True)
def files(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("paper.pdf").write_bytes(as_pdf([TEXT]))
    Path("scan.pdf").write_bytes(SCAN)
    Path("old.txt").write_bytes("Müller’s “crabs” were naïve, and the café was ±3 °C.".encode("cp1252"))


def test_text_prints_the_text_and_says_how_long_it_is(capsys):
    assert main(["text", "paper.pdf"]) == 0
    assert capsys.readouterr() == (f"{TEXT}\n", "wearer: Read the document: PDF, 1 page, 13 characters.\n")


def test_text_as_json_with_its_warnings(capsys):
    assert main(["text", "--json", "old.txt"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out) == wearer.read_document("old.txt")
    assert f"wearer: {json.loads(out)['warnings'][0]}\n" in err


@pytest.mark.parametrize(
    ("file", "cause"), [("scan.pdf", "probably a scan"), ("no.pdf", "No such file"), (".", "directory")]
)
def test_a_file_that_cannot_be_read_starts_no_run(file, cause, puppet, capsys):
    for words in (["text"], ["run", json.dumps(puppet), "--brain-command", "cat", "--task-file"]):
        assert main([*words, file]) == 1
        out, err = capsys.readouterr()
        assert out == "" and cause in err and file in err
    assert wearer.history() == []


def test_the_file_is_the_first_argument_and_its_proof_needs_no_file(puppet, capsys):
    options = ["--task-file", "paper.pdf", "--brain-command", "cat", "--record", "a.json"]
    assert main(["run", json.dumps(puppet), "say:after", *options]) == 0
    assert capsys.readouterr().out == "χ² = 5.20\nafter\n"
    Path("paper.pdf").unlink()
    assert wearer.verify("a.json").ok


@pytest.mark.parametrize("data", [as_word([TEXT]), TEXT.encode("utf-16")], ids=["Word", "UTF-16"])
def test_a_dash_is_standard_input(puppet, data):
    words = ["run", json.dumps(puppet), "--task-file", "-", "--brain-command", "cat"]
    done = subprocess.run([sys.executable, "-m", "wearer", *words], input=data, capture_output=True)
    assert (done.returncode, done.stdout.decode()) == (0, "χ² = 5.20\n")
    assert b"13 characters" in done.stderr


def test_read_document_takes_a_path_bytes_or_an_open_file():
    data = Path("paper.pdf").read_bytes()
    expected = {"text": TEXT, "format": "pdf", "pages": 1, "characters": 13, "warnings": []}
    for given in ("paper.pdf", Path("paper.pdf"), data, io.BytesIO(data)):
        assert wearer.read_document(given) == expected


@pytest.mark.parametrize("given", [7, None, io.StringIO("text")], ids=["number", "None", "text mode"])
def test_anything_else_is_a_wrong_call(given):
    with pytest.raises(TypeError, match="a path, bytes, or a file opened in binary mode"):
        wearer.read_document(given)


def test_wear_takes_a_file_and_reports_on_it(puppet):
    events = []
    result = wearer.wear(puppet, "say:after", task_file="paper.pdf", brain=str, on_event=events.append)
    assert result.stdout == "χ² = 5.20\nafter\n"
    assert events[0] == {"type": "notice", "message": "Read the document: PDF, 1 page, 13 characters."}


def test_wear_returns_a_refusal(puppet):
    result = wearer.wear(puppet, task_file=SCAN, brain=str)
    assert (result.status, result.error.code) == ("refused", "bad_document")


def test_a_hermit_gets_the_longest_text_whole(puppet):
    text = "é" * 1_999_996
    assert wearer.wear(puppet, task_file=f"say:{text}".encode(), brain=str, keep=False).stdout == f"{text}\n"


def test_the_manuals_example(capsys):
    (code,) = re.findall(
        r"^```python\n(.*?)^```", (ROOT / "docs/documents.md").read_text("utf-8"), re.M | re.S
    )
    exec(code, {})
    assert capsys.readouterr().out == "pdf 1 13 []\n"
