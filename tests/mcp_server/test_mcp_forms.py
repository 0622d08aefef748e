"""Named inputs, questions, files and data, with the official client."""

import base64
import json

import pytest

import wearer
from support import cv_check
from support.mcp_client import MODES, connected
from support.talker import ask, mark, stdout, talker

INPUTS = {"cv": "Ada led things.", "advert": "Lead wanted.", "tone": "blunt"}
PNG = b"\x89PNG\r\n\x1a\n" + bytes(50)
pytestmark = pytest.mark.usefixtures("guest_in_index")


def saved(name, data):
    return mark("file", {"name": name, "base64": base64.b64encode(data).decode()})


@pytest.mark.parametrize("mode", MODES)
def test_the_cv_checker_with_the_agent_as_its_model_and_a_restart(publisher, mode):
    wearer.mount(cv_check.publish(publisher))
    with connected(mode=mode) as agent:
        schema = agent.tools()["cv-check"].input_schema
        assert (list(schema["properties"]), schema["required"]) == (list(INPUTS), ["cv", "advert"])
        assert agent.refused("cv-check", **INPUTS | {"cv": "cv.pdf"}) == "bad_input"
        progress = []
        first = agent.start("cv-check", INPUTS, progress).result()
    asked, run = first.structured_content, first.structured_content["run"]
    assert not first.is_error and "prompt" not in asked and asked["question"]["text"] == cv_check.QUESTION
    assert "for your user" in asked["notes"][0] and f"| {cv_check.QUESTION}" in asked["for_user"]
    assert any("In its own words: “Reading document”" in message for _, message in progress)
    with connected(mode=mode) as agent:
        assert agent.refused("reply", run=run, text="Nine", step=1) == "stale_reply"
        prompt = agent.call("answer_question", run=run, step=1, answer="Four")["prompt"]
        assert "Four" in prompt and "Be blunt" in prompt and "Nine" not in prompt
        assert agent.refused("answer_question", run=run, step=2, answer=cv_check.REPLY) == "stale_reply"
        done = agent.call("reply", run=run, text=cv_check.REPLY, step=2)
        (file,) = agent.attached
    assert (done["stdout"], done["data"]) == (cv_check.PRINTED, cv_check.VERDICT)
    assert {file.resource.uri.rpartition("/")[2]: file.resource.text.encode()} == cv_check.FILES
    assert wearer.verify(run)


def test_the_cv_checker_with_the_servers_own_model(publisher, model):
    cv_check.publish(publisher)
    model.answer = lambda prompt: cv_check.REPLY
    flags, key = ("--url", model.brain["url"], "--model", "mock"), {"WEARER_KEY": "sk-only-for-this-test"}
    with connected(*flags, env=key) as agent:
        assert [each["name"] for each in agent.call("inspect_hermit", card="cv-check")["inputs"]] == [*INPUTS]
        run = agent.call("wear", card="cv-check", inputs=json.dumps(INPUTS))["run"]
    with connected(*flags, env=key) as agent:
        assert agent.refused("reply", run=run, text="Nine") == "no_run"
        assert agent.call("resume_run", run=run)["question"]["step"] == 1
        assert agent.refused("answer_question", run=run, step=1, answer=key["WEARER_KEY"]) == "bad_answer"
        assert model.prompts == []
        assert agent.call("answer_question", run=run, step=1, answer="Four")["data"] == cv_check.VERDICT
        assert agent.refused("answer_question", run=run, step=1, answer="Four") == "stale_reply"
    assert len(model.prompts) == 1


def test_what_does_not_fit_is_left_out_and_said_to_be(publisher):
    files = {"a.png": PNG, "big.png": PNG + bytes(700_000), "big.txt": b"x" * 30_000, "b.bin": b"\0\1"}
    files |= {"c.svg": b"<svg/>"} | {f"{n}.txt": b"" for n in range(300)}
    data, question = {"rows": ["é" * 100] * 300}, "Why? " * 9000
    actions = [saved(*each) for each in files.items()]
    publisher.publish(talker(*actions, mark("data", data), stdout("Hi\n"), ask(question)), asks=True)
    with connected() as agent:
        asked = agent.call("wear", card="guest")
        rest = agent.call("read_run", run=asked["run"], part="for_user", offset=len(asked["for_user"]))
        assert (asked["for_user"] + rest["text"]).endswith(f"| Hi\n| {question}")
        done = agent.call("answer_question", run=asked["run"], step=1, answer="So")
        picture, binary, svg, *others = agent.attached
        text = ""
        while len(text) < done["cut"]["data"]["length"]:
            text += agent.call("read_run", run=done["run"], part="data", offset=len(text))["text"]
    assert "data" not in done and json.loads(text) == data
    assert (picture.mime_type, base64.b64decode(picture.data)) == ("image/png", PNG)
    assert (base64.b64decode(binary.resource.blob), svg.resource.mime_type) == (b"\0\1", "text/plain")
    assert [name for name, file in done["files"].items() if not file["attached"]] == ["big.png", "big.txt"]
    assert f"Left out, for lack of room: {302 - len(others)} of the 305 files." in done["notes"]
