"""What overrides what. `merge` is pure, so these need no run."""

from dataclasses import replace

import pytest

from support.hermits import EVERYTHING, built
from wearer.core.cards.card import Card
from wearer.core.runs.journal import Journal
from wearer.core.runs.request import read_request
from wearer.core.runs.settings import Attached, read_settings
from wearer.core.runs.terms import Earlier, merge
from wearer.core.shells.shell import Shell
from wearer.errors import WearerError

SHELL = Shell(built("puppet"))
CARD = Card("guest", SHELL.digest, tuple(EVERYTHING), domains=("a.test", "b.test", "c.test"))
A, B, C = (f"https://{name}.test" for name in "abc")
FEES = [Attached("fees.csv", "/fees.csv")]
COMMA = {"decimal_mark": ","}


def terms(mount=None, earlier=None, data=None, card=CARD, **options):
    request = read_request({"brain": {"kind": "asked", "name": "test"}, **options}, data)
    return merge(card, SHELL, request, mount and read_settings(mount), earlier).to_json()


def stored(datasets=(), **options):
    journal = Journal.fresh(CARD, ["a task"], 64, list(datasets), [])
    journal.append(
        {
            "import": "infer",
            "request": "",
            "reply": "",
            "by": "",
            "allowed": "",
            "at": 0,
            "ms": 0,
            "notes": {},
        }
    )
    return Earlier(journal, read_settings(options))


def read_with(reading):
    return stored([{"name": "fees.csv", "sha256": "0" * 64, **({"reading": reading} if reading else {})}])


def refusal(**options):
    with pytest.raises(WearerError) as raised:
        terms(**options)
    return raised.value


def test_the_request_is_over_the_stored_run_and_that_over_the_mount():
    mount = {"grants": {"http_get": [A]}, "budget": {"seconds": 1, "http_calls": 1, "infer_calls": 1}}
    earlier = stored(grants={"http_get": [B]}, budget={"seconds": 2, "http_calls": 2})
    assert terms(mount)["hosts"] == [A]
    assert terms(mount, earlier)["hosts"] == [B]
    assert terms(mount, earlier, grants={"http_get": []})["hosts"] == []
    merged = terms(mount, earlier, grants={"http_get": [C]}, budget={"seconds": 3})
    figures = [merged["budget"][name] for name in ("seconds", "http_calls", "infer_calls", "query_calls")]
    assert (merged["hosts"], figures) == ([C], [3, 2, 1, 1000])


def test_a_later_word_on_all_requests_is_not_undone_by_an_earlier_laxer_one():
    earlier = stored(grants={"http_get": [A, B]}, approvals={"a.test": "allow", "b.test": "deny"})
    modes = terms(earlier=earlier, approvals={"http_get": "ask"})["modes"]
    assert (modes[A], modes[B]) == ("ask", "deny")


def test_the_wearers_own_material_makes_hosts_ask_unless_they_are_named():
    earlier = stored(grants={"http_get": [A, B]}, private=True)
    modes = terms(earlier=earlier, approvals={A: "allow"})["modes"]
    assert (modes[A], modes[B], modes["infer"]) == ("allow", "ask", "allow")


def test_only_an_approval_of_this_shell_is_remembered():
    grants = [(A, SHELL.digest, 2**50), (C, "0" * 64, 2**50)]
    remembered = [
        {"scope": scope, "card": "guest", "hash": digest, "expires": at} for scope, digest, at in grants
    ]
    assert terms(remembered=remembered)["remembered"] == {A: 2**50}


def test_a_resumed_run_keeps_its_limit_and_a_rewind_does_not():
    earlier = stored(pay={"dollars": "1", "account": "mine"})
    assert terms(earlier=earlier, pay={"dollars": "2"})["pay"] == {"dollars": "2", "account": "mine"}
    assert "pay" not in terms(earlier=earlier, rewind={"step": 1})


def test_a_resumed_run_keeps_its_task_and_its_memory():
    assert terms(earlier=stored(), task="a task")["budget"]["memory_mb"] == 64
    assert "keeps its task" in refusal(earlier=stored(), task="another").message
    assert refusal(earlier=stored(), budget={"memory_mb": 32}).code == "memory_needed"


@pytest.mark.parametrize("rewind", [None, {"step": 1}])
@pytest.mark.parametrize("name", ["fees.csv", "renamed.csv"])
@pytest.mark.parametrize(("was", "now"), [({}, COMMA), (COMMA, {})])
def test_a_corrected_reading_needs_a_new_run(was, now, name, rewind):
    options = {"earlier": read_with(was), "data": [Attached(name, "/x")], "rewind": rewind}
    assert terms(**options, reading=was)["files"] == [{"name": name, "reading": was}]
    error = refusal(**options, reading=now)
    assert error.code == "new_run_needed" and "needs a new run" in error.message


def test_a_follow_up_needs_the_data_again_and_reads_it_as_before():
    journal = read_with(COMMA).journal
    journal.close({"exit_code": 0, "stdout": "11575", "stderr": ""})
    options = {"task": "And?", "follow": journal.proof()}
    assert terms(**options, data=FEES)["files"][0]["reading"] == COMMA
    assert terms(**options, data=FEES, reading={"decimal_mark": "."})["files"][0]["reading"] != COMMA
    error = refusal(**options)
    assert error.code == "dataset_needed" and "fees.csv" in error.message
    alone = replace(CARD, extras={"follow_ups": False})
    assert "takes no follow-ups" in refusal(**options, data=FEES, card=alone).message


def test_no_key_or_secret_is_among_the_terms_that_are_shown_and_stored():
    brain = {"kind": "openai", "url": "http://127.0.0.1:1/v1", "model": "m", "key": "hush-key"}
    shown = terms(brain=brain, grants={"http_get": [A]}, secrets=[{"host": A, "param": "k", "value": "hush"}])
    assert shown["secret_hosts"] == [A] and "hush" not in str(shown)
