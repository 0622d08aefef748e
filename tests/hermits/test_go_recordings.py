import json

from support import cite_check


def test_cite_checks_recording_asks_what_a_reader_would_and_says_that_a_mock_answered():
    text = (cite_check.FOLDER / cite_check.CARD["recording"]).read_text(encoding="utf-8")
    proof = json.loads(text)
    assert proof["start"]["args"] == [cite_check.CARD["example_task"]]
    assert "127.0.0.1" not in text
    assert {step["by"] for step in proof["steps"]} == {
        "a script of model-written replies",
        "a local mock of OpenAlex",
    }
