"""A batch of a hermit with named inputs, questions, files and data."""

import io
import json
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

import wearer
from support import cv_check
from support.batches import lines, refusal
from support.talker import ARGUMENT, mark, talker

DOCUMENT = {"type": "object", "format": "document"}
FIELDS = {
    "cv": DOCUMENT,
    "more": {"type": "array", "items": DOCUMENT},
    "net_pay": {"type": "number"},
    "tone": {"enum": ["kind", "blunt"], "default": "kind"},
}
SAVES = mark("file", {"name": "../a.txt", "text": "saved"}), mark("data", {"n": 1})
pytestmark = pytest.mark.usefixtures("guest_in_index")


@pytest.fixture
def batch(publisher):
    schema = {"type": "object", "properties": FIELDS, "required": ["cv"]}
    card = publisher.publish(talker(ARGUMENT, *SAVES), inputs=schema)
    Path("in/cvs").mkdir(parents=True)
    for name in "ab":
        Path(f"in/cvs/{name}.txt").write_text(f"Text {name}")
    return lambda tasks, out="out.jsonl", **more: wearer.batch(card, tasks, out, brain=str, **more)


def table(text):
    Path("in/t.csv").write_text(text)
    return "in/t.csv"


def document(name):
    return {"name": f"{name}.txt", "text": f"Text {name}"}


def given(result):
    return [json.loads(line["stdout"]) for line in result]


def test_columns_are_inputs_and_part_of_a_tasks_identity(batch):
    rows = 'id,CV,more,Net pay\n1,cvs/a.txt,cvs/a.txt; cvs/b.txt,"£1,200"\n2,cvs/b.txt,,{}\n'
    assert given(batch(table(rows.format("")), inputs={"tone": "blunt"})) == [
        {"cv": document("a"), "more": [document("a"), document("b")], "net_pay": 1200, "tone": "blunt"},
        {"cv": document("b"), "tone": "blunt"},
    ]
    assert batch("in/t.csv", inputs={"tone": "blunt"}).ran == 0
    assert refusal(batch, "in/t.csv", inputs={"tone": "kind"}).code == "foreign_results"
    assert batch(table(rows.format(5)), inputs={"tone": "blunt"}).ran == 1
    Path("in/cvs/a.txt").write_text("Rewritten")
    assert given(batch("in/t.csv", inputs={"tone": "blunt"}))[0]["cv"]["text"] == "Rewritten"


def test_wrong_cells_are_refused_by_row_and_name_before_anything_runs(batch):
    Path("private.txt").write_text("hidden")
    Path("in/link.txt").symlink_to(Path("private.txt").resolve())
    rows = "cv,net_pay\ncvs/a.txt,1\ncvs/a.txt,lots\n,2\n../private.txt,3\nlink.txt,4\n"
    message = refusal(batch, table(rows)).message
    for words in (
        "2: The input “net_pay” must",
        "3: The input “cv” needs",
        "4: The input “cv” is",
        "5: The input",
    ):
        assert f"Row {words}" in message
    assert "Row 1" not in message
    assert "given twice" in refusal(batch, "in/t.csv", inputs={"net_pay": 1}).message
    assert refusal(batch, "in/t.csv", inputs={"tone": "rude"}).message.startswith("The input “tone” must")
    assert "named for an input" in refusal(batch, table("a,b\n1,2\n")).message
    assert "file's name" in refusal(batch, [{"cv": "private.txt"}]).message
    assert wearer.history() == [] and not Path("out.jsonl").exists()


def test_a_misspelt_header_is_pointed_out(batch):
    events = []
    batch(table("cv,toen\ncvs/a.txt,blunt\n"), on_event=events.append)
    assert any("“tone”" in event["message"] and "not given “toen”" in event["message"] for event in events)


def test_a_folder_or_a_list_fills_documents_also_in_other_processes(batch):
    expected = [{"cv": document(name), "more": [document("b")], "tone": "kind"} for name in "ab"]
    shared = {"more": Path("in/cvs/b.txt")}
    assert given(batch("in/cvs", "in/cvs/out.jsonl", inputs=shared)) == expected
    assert batch("in/cvs", "in/cvs/out.jsonl", inputs=shared).total == 2  # its own files are no tasks
    rows = [{"cv": Path("in/cvs/a.txt"), "net_pay": float("nan")}, {"cv": document("b")}]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        result = batch(rows, inputs=shared, executor=pool)
    assert given(result) == expected
    assert [Path(line["files"]["a.txt"]["path"]).read_text() for line in result] == ["saved"] * 2


def test_a_hermit_with_one_text_takes_tasks_and_documents_as_any_other(batch, publisher):
    card = publisher.publish(
        talker(ARGUMENT),
        inputs={"type": "object", "properties": {"q": {"type": "string"}}, "required": ["q"]},
    )
    assert given(wearer.batch(card, table("task\nHi\n"), "1.jsonl", brain=str)) == [{"q": "Hi"}]
    assert given(wearer.batch(card, "in/cvs", "2.jsonl", brain=str)) == [{"q": "Text a"}, {"q": "Text b"}]


def test_files_replace_nothing_and_columns_keep_their_names(batch):
    (line,) = batch([{"cv": "Words"}], out_dir="kept")
    path = Path(line["files"]["a.txt"]["path"])
    assert (line["data"], line["question"], path.parent.parent.name) == ({"n": 1}, None, "kept")
    (line,) = batch([{"cv": "Words", "data": "mine"}])
    assert (line["data"], line["hermit_data"]) == ("mine", {"n": 1})
    path.write_text("edited")
    (line,) = batch([{"cv": "Words"}], "other.jsonl", out_dir="kept")
    assert (path.read_text(), Path(line["files"]["a.txt"]["path"]).read_text()) == ("edited", "saved")


def test_the_cv_checker_pauses_a_task_at_its_question(publisher, model, cli, monkeypatch):
    cv_check.publish(publisher)
    model.answer = lambda prompt: cv_check.REPLY
    for name in ("a", "b", "advert"):
        Path(f"{name}.txt").write_text(f"Text {name}")
    Path("t.csv").write_text("cv,tone\na.txt,blunt\nb.txt,\n")
    flags = "--url", model.brain["url"], "--model", "mock"
    command = "batch", "cv-check", "t.csv", "--out", "out.jsonl", "--input", "advert=@advert.txt", *flags
    said = cli(*command, status=1).err
    assert [line["question"]["text"] for line in lines()] == [cv_check.QUESTION] * 2
    assert f"wearer run --resume {lines()[0]['run']}" in said
    monkeypatch.setattr("sys.stdin", io.StringIO("Four\n"))
    cli("run", "--resume", lines()[0]["run"], *flags)
    cli(*command, status=1)
    done, waiting = lines()
    assert (done["status"], done["data"], done["question"]) == ("done", cv_check.VERDICT, None)
    assert Path(done["files"]["gaps.txt"]["path"]).read_bytes() == cv_check.FILES["gaps.txt"]
    assert (waiting["status"], waiting["question"]["text"]) == ("paused", cv_check.QUESTION)
    (prompt,) = model.prompts
    assert "Text a\nText advert\nFour" in prompt
