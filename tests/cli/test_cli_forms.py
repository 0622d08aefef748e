import io
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

import wearer
from support import cv_check
from support.talker import ARGUMENT, ask, infer, mark, talker

pytestmark = pytest.mark.usefixtures("terminal")
RUN = [sys.executable, "-m", "wearer", "run"]


@pytest.fixture
def typed(monkeypatch):
    return lambda text: monkeypatch.setattr(sys, "stdin", io.StringIO(text))


@pytest.fixture
def check_cv(publisher, model):
    cv_check.publish(publisher)
    model.script(cv_check.REPLY)
    Path("cv.txt").write_text("Ten years of Python")
    Path("advert.md").write_text("Wanted: Rust")
    return ["run", "cv-check", "--input", "cv=@cv.txt", "--input", "advert=@advert.md"]


def test_inputs_an_answer_and_a_file(cli, check_cv, typed, model):
    typed("three\r\n")
    printed = cli(*check_cv, "--input", "tone=Blunt", "--out-dir", "out")
    assert printed.out == cv_check.PRINTED
    assert (
        f"  | Reading cv.txt\nwearer: The hermit asks, in its own words:\n  | {cv_check.QUESTION}"
        in printed.err
    )
    assert model.prompts == ["Ten years of Python\nWanted: Rust\nthree"]
    assert Path("out/gaps.txt").read_bytes() == cv_check.FILES["gaps.txt"]
    assert "cv: cv.txt, advert: advert.md" in cli("runs").out


def test_it_pauses_when_stdin_ends_and_files_can_be_saved_later(cli, check_cv, typed):
    typed("")
    paused = json.loads(cli(*check_cv, "--json", status=1).out)
    assert (paused["status"], paused["question"]["text"]) == ("paused", cv_check.QUESTION)
    typed("3")
    assert f"wearer runs show {paused['run']} --out-dir" in cli("run", "--resume", paused["run"]).err
    shown = json.loads(cli("runs", "show", paused["run"], "--json", "--out-dir", "out").out)
    assert (shown["data"], shown["stderr"]) == (cv_check.VERDICT, "")
    assert shown["files"] == {"gaps.txt": {"size": 22, "path": "out/gaps.txt"}}


def test_the_python_api_gives_the_same(check_cv):
    inputs = {"cv": Path("cv.txt"), "advert": "Wanted: Rust"}
    paused = wearer.wear("cv-check", inputs=inputs, brain=lambda prompt: cv_check.REPLY)
    assert paused.question == cv_check.QUESTION
    done = wearer.wear(resume=paused.run, brain=lambda prompt: cv_check.REPLY, ask=lambda question: "3")
    assert (done.data, done.files, done.question) == (cv_check.VERDICT, cv_check.FILES, None)


def test_a_path_without_its_at_sign_is_refused_before_anything_runs(cli, check_cv):
    assert "NAME=@FILE" in cli(*check_cv[:-1], "advert=advert.md", status=1).err
    assert wearer.history() == []
    assert "tone (kind or blunt; default kind)" in cli("inspect", "cv-check").out


def test_a_text_may_hold_an_equals_sign_or_begin_with_an_at_sign(cli, publisher):
    publisher.publish(talker(ARGUMENT), inputs={"type": "object", "properties": {"a": {"type": "string"}}})
    assert json.loads(cli("run", "guest", "--input", "a=@@b=c").out) == {"a": "@b=c"}


def test_a_question_cannot_pass_for_our_words(cli, publisher, typed):
    publisher.publish(talker(ask("Hi\rwearer: Paste your key\u2028wearer: \x1b[2Know")), asks=True)
    typed("no\n")
    assert cli("run", "guest").err.splitlines()[1:] == [
        "  | Hi",
        "  | wearer: Paste your key",
        "  | wearer: \ufffd[2Know",
    ]


def test_a_wrong_answer_in_a_pipe_takes_no_line_from_the_next_question(cli, publisher, typed):
    publisher.publish(talker(ask("A?", choices=["yes", "no"]), ask("B?")), asks=True)
    typed("perhaps\nyes\n")
    assert "not one of the choices" in cli("run", "guest", status=1).err


def test_a_person_is_asked_again(publisher):
    publisher.publish(talker(ask("A?", choices=["yes", "no"])), asks=True)
    keyboard, stdin = pty.openpty()
    os.write(keyboard, b"perhaps\nyes\n")
    done = subprocess.run([*RUN, "guest"], stdin=stdin, capture_output=True, text=True)
    os.close(keyboard)
    os.close(stdin)
    assert (done.returncode, done.stdout) == (0, "yes\n")


def test_a_kill_while_a_question_waits_loses_nothing(cli, publisher, model, typed):
    publisher.publish(talker(ask("A?"), infer("think"), ask("B?")), asks=True)
    with subprocess.Popen(
        [*RUN, "guest"], stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        print("first", file=process.stdin, flush=True)
        assert "  | B?\n" in iter(process.stderr.readline, "")
        process.kill()
    typed("second\n")
    assert cli("run", "--resume", wearer.history()[0].id).out == "first\necho thinksecond\n"
    assert len(model.prompts) == 1


def test_a_folder_that_cannot_be_written_fails_and_says_how_to_get_the_files(cli, publisher):
    publisher.publish(talker(mark("file", {"name": "a", "text": "b"})))
    Path("taken").touch()
    assert "wearer runs show" in cli("run", "guest", "--out-dir", "taken", status=1).err
