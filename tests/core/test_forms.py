import base64
import json
import random
import resource
from unittest.mock import Mock

import pytest

from wearer.core.cards.card import read_card
from wearer.core.cards.inputs import read_fields
from wearer.core.runs.files import plain_name
from wearer.core.runs.handover import MAX_FILES, Handover, handed_back
from wearer.core.runs.inputs import argument, checked, shown_inputs, task_in_words
from wearer.errors import Refused
from wearer.native.saved_files import write_files

NUMBER, WHOLE, DATE = {"type": "number"}, {"type": "integer"}, {"type": "string", "format": "date"}
DOCUMENT, TEXT = {"format": "document"}, {"type": "string"}


def fields(**properties):
    return read_fields({"type": "object", "properties": properties})


def line(kind, value):
    return f"\x1ehermit:{kind} {json.dumps(value, ensure_ascii=False)}\n"


@pytest.mark.parametrize(
    ("schema", "given", "meant"),
    [
        (NUMBER, "1,200.50", 1200.5),
        (NUMBER, "1.200,50", 1200.5),
        (NUMBER, "£1200", 1200),
        (NUMBER, "£45,000", 45000),
        (NUMBER, " 1 200 ", 1200),
        (NUMBER, "3.142", 3.142),
        (NUMBER, "12,5", 12.5),
        (NUMBER, "(£5)", -5),
        (NUMBER, 0, 0),
        (WHOLE, "3.0", 3),
        (DATE, "25/12/2026", "2026-12-25"),
        ({"type": "boolean", "default": True}, False, False),
        ({"enum": [1, 2]}, "2", 2),
        ({"type": "array"}, "[1]", [1]),
        (TEXT, 7, "7"),
    ],
)
def test_a_value_is_read_as_meant(schema, given, meant):
    read = json.loads(argument(fields(x=schema), {"x": given}))["x"]
    assert (read, type(read)) == (meant, type(meant))


@pytest.mark.parametrize(
    ("schema", "given", "words"),
    [
        (NUMBER, "1,200", "could mean 1200 or 1.2"),
        (NUMBER, "20%", "could mean 20 or 0.2"),
        (NUMBER, "45k", "must be a number"),
        (NUMBER, True, "must be a number"),
        ({**NUMBER, "maximum": 5}, "6", "at most 5"),
        (WHOLE, "2.5", "whole number"),
        (DATE, "05/04/2026", "could mean 2026-04-05 or 2026-05-04"),
        (DATE, "2026-02-29", "must be a date"),
        (DATE, "April 2026", "must be a date"),
        (DOCUMENT, "My files/cv.PDF", "a file's name"),
        (DOCUMENT, ["a", "b"], "one document"),
    ],
)
def test_a_doubtful_value_is_asked_about_by_name(schema, given, words):
    problem = checked(fields(x=schema), {"x": given})["problems"]["x"]
    assert problem.startswith("The input “x” ")
    assert words in problem


def test_a_task_and_its_files_fill_the_inputs_in_order():
    a, b = ({"name": name, "text": name.upper()} for name in "ab")
    both = fields(first=DOCUMENT, second=DOCUMENT, note=TEXT)
    written = argument(both, {}, ["two", "words"], [a, b])
    assert json.loads(written) == {"first": a, "second": b, "note": "two words"}
    assert argument(both, {}, [written]) == written
    assert task_in_words([written]) == "first: a, second: b, note: two words"
    assert json.loads(argument(fields(note=TEXT), {}, [], [a, b])) == {"note": "A\n\nB"}
    for words, given in (("no input left", ({}, [], [a, b, a])), ("given twice", ({"note": "x"}, ["y"]))):
        with pytest.raises(Refused, match=words):
            argument(both, *given)


def test_only_our_own_way_of_writing_inputs_is_shown_as_inputs():
    assert shown_inputs(['{"a": 1}']) == shown_inputs(['{\n "a": "unseen",\n "a": 1\n}']) == []


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("../../.ssh/config", "config"),
        ("C:\\Users\\a.txt", "a.txt"),
        (".bashrc", "bashrc"),
        ("..", "file"),
        ("-rf", "rf"),
        ("NUL.tar.gz", "_NUL.tar.gz"),
        ("a\u202etxt.exe", "a_txt.exe"),
        ("a:b\n.csv ", "a_b_.csv"),
        ("é" * 300 + ".csv", "é" * 75 + ".csv"),
    ],
)
def test_a_name_is_plain(name, plain):
    assert plain_name(name) == plain == plain_name(plain)


def test_marks_are_found_however_the_stream_is_cut():
    file = line("file", {"name": "a", "text": "b"})
    stream = f"a\x1e{line('data', ['é'])}\x1ehermit:file nonsense\n{file}\x1eherm"
    whole = handed_back(stream)
    assert (whole["stderr"], whole["data"]) == ("a\x1e\x1ehermit:file nonsense\n\x1eherm", ["é"])
    chance = random.Random(24)
    for _ in range(200):
        cuts, handover = sorted(chance.choices(range(len(stream)), k=12)), Handover()
        for start, end in zip([0, *cuts], [*cuts, None], strict=True):
            handover.take(stream[start:end], final=end is None)
        assert handover.to_json() == whole


def test_a_file_is_typed_by_its_bytes_and_never_lost_to_a_clash():
    png = base64.b64encode(b"\x89PNG\r\n\x1a\n").decode()
    saved = [
        {"name": "a.png", "text": "<script>"},
        {"name": "x/A.png", "base64": png},
        {"name": "t.csv", "text": '\ufeffa,b\n"1,5",2\n' + "3,4\n" * 30},
    ]
    files = handed_back("".join(line("file", each) for each in saved))["files"]
    kinds = [(file["name"], file["type"]) for file in files]
    assert kinds == [("a.png", "text/plain"), ("A-2.png", "image/png"), ("t.csv", "text/csv")]
    table = files[2]["table"]
    assert (table["columns"], table["rows"][0], table["left_out"]) == (["a", "b"], ["1,5", "2"], 11)


def test_files_past_the_limit_are_left_out_in_words_and_clashing_names_cost_little(monkeypatch):
    tried = []
    monkeypatch.setattr(
        "wearer.core.runs.handover.plain_name", lambda *given: tried.append(given) or plain_name(*given)
    )
    lines = [line("file", {"name": f"{n}/a.txt", "text": ""}) for n in range(MAX_FILES + 2)]
    handed = handed_back("".join(lines))
    assert (len(handed["files"]), handed["files"][-1]["name"]) == (MAX_FILES, "a-1000.txt")
    assert handed["stderr"].count("\n") == handed["stderr"].count("may hand back 1,000 files") == 1
    assert len(tried) <= 2 * MAX_FILES


def test_too_many_inputs_are_refused_in_words():
    schema = {"type": "object", "properties": dict.fromkeys(map(str, range(201)), TEXT)}
    with pytest.raises(Refused, match="has 201 `inputs`, and may have 200"):
        read_card({"id": "a", "content_hash": "0" * 64, "inputs": schema})


@pytest.mark.parametrize("has_links", [True, False])
def test_a_file_is_written_whole_or_not_at_all(tmp_path, monkeypatch, has_links):
    if not has_links:  # as on a memory stick
        monkeypatch.setattr("os.link", Mock(side_effect=PermissionError))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(Refused, match="cannot be written"):
            write_files({"a.txt": b"a", "b.txt": b"b" * 2000}, tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    write_files({"a.txt": b"other"}, tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "a", "a-2.txt": "other"}


def test_writing_replaces_nothing_and_follows_no_link(tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "a.txt").write_text("mine")
    (out / "b.txt").symlink_to(tmp_path / "outside")
    files = {"a.txt": b"new", "b.txt": b"new"}
    paths = write_files(files, out)
    assert [path.name for path in paths.values()] == ["a-2.txt", "b-2.txt"]
    assert write_files(files, out) == paths
    assert ((out / "a.txt").read_text(), (tmp_path / "outside").exists()) == ("mine", False)
