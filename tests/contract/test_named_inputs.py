"""A card's `inputs` become one JSON argument, or are refused by name before anything runs."""

import json

import pytest

from support.talker import ARGUMENT, talker

DOCUMENT = {"type": "object", "format": "document"}
FIELDS = {
    "cv": DOCUMENT,
    "more": {"type": "array", "items": DOCUMENT},
    "note": {"type": "string"},
    "pay": {"type": "number", "minimum": 0},
    "from": {"type": "string", "format": "date"},
    "tone": {"enum": ["kind", "blunt"], "default": "kind"},
    "remote": {"anyOf": [{"type": "boolean"}, {"type": "null"}]},
}


@pytest.fixture
def card(publisher):
    schema = {"type": "object", "properties": FIELDS, "required": ["cv"]}
    return publisher.publish(talker(ARGUMENT), inputs=schema)


def test_files_and_typed_text_are_read_as_meant(wear, card, tmp_path):
    (cv := tmp_path / "cv.html").write_text("<h1>Ada</h1>")
    inputs = {"cv": cv, "more": [cv, "Plain words"], "pay": "£1,200", "from": "5 April 2026", "remote": "Yes"}
    assert json.loads(wear(card, task="Be brief", inputs=inputs)["stdout"]) == {
        "cv": {"name": "cv.html", "text": "Ada"},
        "more": [{"name": "cv.html", "text": "Ada"}, {"name": "document", "text": "Plain words"}],
        "note": "Be brief",
        "pay": 1200,
        "from": "2026-04-05",
        "tone": "kind",
        "remote": True,
    }


def test_every_wrong_input_is_named(wear, card):
    result = wear(card, inputs={"pay": "lots", "tone": "rude", "tune": "kind"})
    assert (result["status"], result["error"]["code"], result["proof"]) == ("refused", "bad_input", None)
    for words in ("no input “tune”", "“cv” needs a value", "“pay” must be a number", "“kind” or “blunt”"):
        assert words in result["error"]["message"]


def test_a_card_without_inputs_takes_none_and_keeps_its_task(wear, publisher):
    card = publisher.publish(talker(ARGUMENT), inputs="a list of references")
    assert wear(card, task='{"a":1}')["stdout"] == '{"a":1}'
    assert wear(card, inputs={"a": 1})["error"]["code"] == "bad_input"


def test_only_a_hermit_with_one_text_takes_a_follow_up(wear, publisher, card):
    schema = {"type": "object", "properties": {"question": {"type": "string"}}}
    simple = publisher.publish(talker(ARGUMENT), id="simple", inputs=schema)
    first = wear(simple, task="Why?")
    assert json.loads(first["stdout"]) == {"question": "Why?"}
    second = wear(simple, task="", inputs={"question": "And?"}, follow=first["proof"])
    assert second["stdout"].endswith("Follow-up question:\nAnd?")
    assert wear(card, task="And?", follow=first["proof"])["error"]["code"] == "bad_task"
