import io
import json

import pytest

from support.keys import new_key
from support.mcp_client import connected
from wearer.native.command_lines import words_of

pytestmark = pytest.mark.usefixtures("guest_in_index")


def test_an_agent_drafts_a_review_which_the_person_signs_and_agents_read(cli, monkeypatch, tmp_path):
    cli("add", "guest")
    cli("build", "site", "--hermits", "hermits")
    with connected("--index", str(tmp_path / "site")) as agent:
        run = agent.call("wear", card="guest", task="say:private")["run"]
        assert agent.refused("draft_review", run=run, score=5, text="a\u202eb") == "bad_review"
        _, *command = words_of(agent.call("draft_review", run=run, score=3, text="It says it.")["command"])
        assert "in a terminal" in cli(*command, status=1).err
        person = io.StringIO("yes\n")
        monkeypatch.setattr(person, "isatty", lambda: True)
        monkeypatch.setattr("sys.stdin", person)
        new_key(tmp_path / "KEY")
        assert "  | It says it." in cli(*command, "--out", "hermits/guest/reviews/mine.json").err
        cli("build", "site", "--hermits", "hermits")
        record = agent.call("inspect_hermit", card="guest")["track_record"]
    assert (record["summary"], record["reviews"][0]["text"]) == ("3.0 of 5 from 1 key", "It says it.")
    assert "private" not in json.dumps(record)
