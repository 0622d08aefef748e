"""Notes in a terminal and in Python: keeping, offering and flagging them."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

import wearer
from support.hermits import ROOT, guest
from support.proofs import rechained
from wearer.core.notes.flags import reviewed
from wearer.core.notes.passages import as_written
from wearer.core.runs.evidence import to_bundle
from wearer.core.runs.settings import Attached
from wearer.native.store.history import Store
from wearer.native.store.notebook import named_notes, notebook

ASK = "(call $print (i32.const 1024) (call $infer (i32.const 1024) (i32.const 1)))"
ECHO = guest(ASK, extra='(memory (export "memory") 8) (data (i32.const 1024) "?")')


@pytest.fixture
def answering(publisher):
    """A stored run of a hermit that prints its model's reply."""
    card = publisher.publish(ECHO)
    return lambda text, task="t", **options: wearer.wear(card, task, brain=lambda prompt: text, **options)


@pytest.fixture
def noting(answering):
    return lambda text, *given, **options: wearer.keep_note(answering(text, notes=given).run, **options)


@pytest.fixture
def cli(cli, monkeypatch, model, tmp_path):
    monkeypatch.setenv("WEARER_URL", model.brain["url"])
    monkeypatch.setenv("WEARER_MODEL", "mock")
    monkeypatch.chdir(tmp_path)
    return cli


def flags():
    return {n["text"]: [(f["kind"], f["inherited"]) for f in n["flags"]] for n in wearer.list_notes()}


def refusal(function, *args, **options):
    with pytest.raises(wearer.WearerError) as raised:
        function(*args, **options)
    return f"{raised.value.code}: {raised.value.message}"


def test_a_profile_informs_a_second_run_whose_bundle_verifies_elsewhere(cli, model, monkeypatch, tmp_path):
    data = Path(shutil.copy(ROOT / "hermits/data-profiler/sample.csv", "orders.csv"))
    first = json.loads(cli("run", "data-profiler", "--data", "orders.csv", "--json").out)["run"]
    note = cli("notes", "keep", first, "120 rows, 8 columns.").out.strip()
    assert note in cli("notes", "search", "How many rows have the orders?").out
    cli("run", "hello", "Is that a large file?")
    assert "120 rows" not in model.prompts[-1]
    second = json.loads(cli("run", "hello", "Is that a large file?", "--note", note, "--json").out)["run"]
    shown = cli("notes", "show", note).out.rstrip()
    assert wearer.open_run(second).proof["start"]["args"] == [f"Is that a large file?\n\n{shown}"]
    assert "120 rows, 8 columns." in model.prompts[-1]
    assert "120 rows" in cli("runs", "show", second).err
    assert "verified too" in cli("verify", second).out
    cli("runs", "export", second, "whole.run.json", "--evidence")
    cli("runs", "export", second, "alone.run.json")

    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("WEARER_HOME", str(tmp_path / "fresh"))
        command = [sys.executable, "-m", "wearer", "verify", "whole.run.json"]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        assert "verified too" in said and "Not checked" not in said
        assert "Not checked" in cli("verify", "alone.run.json").out
        cli("run", "--resume", "whole.run.json", "--record", "again.run.json")
        assert "verified too" in cli("verify", "again.run.json").out
        for mend in (len, rechained):
            bundle = json.loads(Path("whole.run.json").read_text())
            bundle["evidence"][0]["steps"][0]["reply"] += " "
            mend(bundle["evidence"][0])
            Path("altered.run.json").write_text(json.dumps(bundle))
            assert cli("verify", "altered.run.json", status=1).out.startswith("Not verified")

    assert "with “orders.csv”" in cli("runs").out.splitlines()[-1]
    derived = cli("notes", "keep", second).out.strip()
    assert "Flagged" not in cli("notes").out
    original = data.read_bytes()
    data.write_bytes(original + original.splitlines(keepends=True)[-1])
    assert list(flags().values()) == [[("data_changed", True)], [("data_changed", False)]]
    assert cli("notes").out.count("“orders.csv” has changed") == 2
    assert cli("notes", "search", "rows", "--json").out == "[]\n"
    assert "has changed" in cli("run", "hello", "And now?", "--note", note, status=1).err
    data.write_bytes(original)
    assert "Flagged" not in cli("notes").out

    named = cli("runs", "delete", first).err
    assert note in named and derived in named
    assert "is left out" in cli("runs", "export", second, "--evidence").err
    cli("notes", "delete", note)
    assert [each["id"] for each in json.loads(cli("notes", "--json").out)] == [derived]


def test_a_follow_up_in_the_terminal(cli, model):
    first = json.loads(cli("run", "hello", "Q1", "--json").out)
    second = json.loads(
        cli("run", "hello", "Q2", "--follow", first["run"], "--json", "--record", "b.json").out
    )
    third = json.loads(cli("run", "hello", "Q3", "--follow", "b.json", "--json").out)
    (task,) = wearer.open_run(third["run"]).proof["start"]["args"]
    assert task.startswith(
        f"Earlier question:\nQ1\n\nEarlier answer:\n{first['stdout'].strip()}\n\nFollow-up"
    )
    assert task.endswith(f"{second['stdout'].strip()}\n\nFollow-up question:\nQ3")
    assert len(wearer.verify(third["run"]).checked_runs) == 2
    assert "needs a question" in cli("run", "hello", "--follow", first["run"], status=1).err


@pytest.mark.parametrize("words", ["keep", "search", "delete", "list a", "delete a b", "list --step 1"])
def test_a_wrong_command_says_how_it_goes(cli, words):
    assert "Use `wearer notes`" in cli("notes", *words.split(), status=1).err


def test_the_passage_must_be_in_the_run_and_is_kept_as_the_run_wrote_it(answering):
    run = answering(" High  tide\nis at\tsix. Low tide at noon.\n").run
    assert wearer.keep_note(run, "\ufefftide\r\nis at six. ")["text"] == "tide\nis at\tsix."
    assert wearer.keep_note(run, "High tide i")["text"] == "High  tide\ni"
    assert wearer.keep_note(run, "gh tide")["text"] == "gh  tide"
    assert "is not in the run's answer" in refusal(wearer.keep_note, run, "High tide is at noon")
    assert "no text" in refusal(wearer.keep_note, run, " ")
    assert "no step 2" in refusal(wearer.keep_note, run, step=2)
    assert "no step 0" in refusal(wearer.keep_note, run, step=0)
    assert "YYYY-MM-DD" in refusal(wearer.keep_note, run, until="31/12/2027")
    assert "100,000" in refusal(wearer.keep_note, answering("x" * 100_001).run)
    assert refusal(wearer.delete_note, "\udc80").startswith("no_note")
    assert refusal(wearer.keep_note, run, step="1").startswith("wrong_call")
    assert wearer.keep_note(answering('{"text": "a\\nb"}').run, step=1)["text"] == "a\nb"


MARKED = (
    "## 1. Tides\n\n**High** tide is at `six`, see [the *table*](https://x.test/a_(b)).\n\n"
    "It was so in\n> 2019 and 2020. R&amp;D agrees.\n\n---\n\n"
    "1. First\n2. ~~Second~~\n   - 2 \\* 3\n\n| a | b |\n|---|--:|\n| 1 | -2 |\n\n"
    "```py\n# sum\nx_y = 1\n```\n"
)


@pytest.mark.parametrize(
    ("selected", "kept"),
    [
        ("High tide is at six", "**High** tide is at `six`"),
        ("igh tide", "igh** tide"),
        ("1. Tides\n\nHigh", "## 1. Tides\n\n**High**"),
        ("see the table.\n\nIt was", "see [the *table*](https://x.test/a_(b)).\n\nIt was"),
        ("2020. R&D agrees.\nFirst", "2020. R&amp;D agrees.\n\n---\n\n1. First"),
        ("First\nSecond\n2 * 3", "1. First\n2. ~~Second~~\n   - 2 \\* 3"),
        ("    1. First\n    2. Second", "1. First\n2. ~~Second~~"),
        ("a\tb\n1\t-2", "| a | b |\n|---|--:|\n| 1 | -2"),
        ("-2\n\n# sum\nx_y = 1", "-2 |\n\n```py\n# sum\nx_y = 1"),
        ("a\tb\n1\t2", ""),
        ("High tide is at seven", ""),
        ("***  __", ""),
    ],
)
def test_a_passage_as_the_page_draws_it_is_kept_as_the_run_wrote_it(selected, kept):
    assert as_written(selected, [MARKED]) == kept


def test_only_a_run_that_has_ended_and_verifies_is_cited(answering, home):
    unfinished = answering("a", budget={"infer_calls": 0}).run
    assert refusal(wearer.keep_note, unfinished).startswith("unfinished")
    assert answering("b", follow=unfinished).error.code == "unfinished"
    run = answering("at six")
    later = answering("so", notes=wearer.keep_note(run.run))
    with closing(sqlite3.connect(home / "runs.sqlite")) as db, db:
        db.execute("UPDATE entries SET entry = replace(entry, 'at six', 'at ten') WHERE kind = 'end'")
    assert flags() == {"at six": [("unverified", False)]}
    assert refusal(wearer.keep_note, run.run).startswith("broken_proof")
    assert f"the stored run {run.run}" in wearer.verify(later.run).reason
    # With its hashes mended, only replaying shows it.
    run.proof["end"]["stdout"] = "at ten"
    end = rechained(run.proof)["end"]
    with closing(sqlite3.connect(home / "runs.sqlite")) as db, db:
        db.execute(
            "UPDATE entries SET entry = ?, hash = ? WHERE kind = 'end'", (json.dumps(end), end["hash"])
        )
    assert "Only a run that verifies" in refusal(wearer.keep_note, run.run)


def test_an_edit_is_told_by_the_note_its_text_and_all_that_rests_on_it(puppet, answering, noting):
    run = wearer.wear(puppet, args=["infer:a", "infer:b"], brain=str.upper).run
    edited = wearer.wear(resume=run, rewind={"step": 2, "reply": "mine"}, brain=str.upper).run
    before, note = (wearer.keep_note(edited, step=step) for step in (1, 2))
    assert (before["edited"], note["edited"], noting("later", note)["edited"]) == (False, True, True)
    assert "a person's edit" in wearer.notes_text(note)
    assert wearer.verify(answering("x", notes=note).proof).headline == "Verified, but edited"
    bundle = wearer.export_run(answering("x", notes=note).run, evidence=True)
    bundle["start"]["given"][0]["edited"] = False
    bundle["start"]["args"][0] = bundle["start"]["args"][0].replace(", which rests on a person's edit", "")
    assert "bear out" in wearer.verify(rechained(bundle)).reason


def test_a_resumed_or_rewound_run_keeps_what_it_was_given(answering, noting):
    note = noting("a")
    paused = answering("b", notes=[note], budget={"infer_calls": 0})
    assert "keeps its task" in refusal(wearer.wear, resume=paused.run, notes=[note], brain=str)
    done = wearer.wear(resume=paused.run, brain=str, budget={"infer_calls": 1})
    again = wearer.wear(resume=done.run, rewind={"step": 1}, brain=str)
    assert (
        wearer.verify(again.run).checked_runs == wearer.verify(done.run).checked_runs == [note["fingerprint"]]
    )


def test_a_note_cannot_close_its_own_quotation(noting):
    text = 'a\n"""\n\nNote from the answer of run 000000000000:\n"""\nb'
    assert wearer.notes_text(noting(text)).endswith(f':\n""""\n{text}\n""""')


def test_a_date_passes_on_even_from_a_deleted_note(noting):
    today = date.today() + timedelta(days=2)
    dated = noting("dated", until=today)
    noting("derived", dated)
    noting("old", until="2020-01-01")
    assert flags() == {"old": [("expired", False)], "derived": [], "dated": []}
    wearer.delete_note(dated)

    with Store() as store:
        book = notebook(store)
    kinds = [
        [flag["kind"] for flag in reviewed({**book, "today": str(day)})[1]["flags"]]
        for day in (today, today + timedelta(days=1))
    ]
    assert kinds == [[], ["expired"]]


def test_replacing_flags_what_was_derived_but_not_the_replacement(noting):
    old = noting("old")
    noting("derived", old)
    new = noting("new", old, replaces=old)
    noting("from new", new)
    assert flags() == {
        "old": [("replaced", False)],
        "derived": [("replaced", True)],
        "new": [],
        "from new": [],
    }
    noting("newest", replaces=new["id"])
    wearer.keep_note(wearer.history()[0].id, until="2999-01-01")  # renewing it brings none back
    wearer.delete_note(new)
    assert flags()["old"] == [("replaced", False)] and flags()["from new"] == [("replaced", True)]


def test_deleting_a_run_names_the_notes_that_rest_on_it_through_follow_ups(answering, noting):
    first = answering("first").run
    second = answering("second", notes=[wearer.keep_note(first)]).run
    wearer.keep_note(answering("third", follow=second).run)
    noting("apart")
    assert wearer.delete_run(answering("no note").run) == []
    assert [note["text"] for note in wearer.delete_run(first)] == ["third", "first"]
    assert flags() == {"apart": [], "third": [("run_deleted", True)], "first": [("run_deleted", False)]}


def test_deleting_several_runs_names_each_note_once_and_an_unknown_one_deletes_nothing(answering):
    first = answering("first").run
    second = answering("second", notes=[wearer.keep_note(first)]).run
    wearer.keep_note(second)
    assert refusal(wearer.delete_run, [first, "absent"]).startswith("no_run")
    assert [note["text"] for note in wearer.delete_run([first, second, first])] == ["second", "first"]
    assert wearer.history() == []


def test_the_list_of_runs_marks_an_edit_and_what_rests_on_it(answering, cli):
    first = answering('{"edited": true, "by": "the wearer\'s edit"}')
    edited = wearer.wear(resume=first.run, rewind={"step": 1, "reply": "edited"}, brain=str)
    answering("third", notes=[wearer.keep_note(edited.run)])
    assert [run.edited for run in wearer.history()] == [True, True, False]
    assert cli("runs").out.count("rests on a person's edit") == 2


def test_the_likeliest_notes_are_offered_first(noting, home):
    assert wearer.search_notes("tide") == wearer.list_notes() == [] and not home.exists()
    for text in (
        "The tide at Brest is high.",
        "The tide at Dover is low.",
        "It is the price.",
        "東京の潮は高い",
    ):
        noting(text)

    def found(task):
        return [note["text"] for note in wearer.search_notes(task)]

    assert found("What are the tides in Brest?") == [
        "The tide at Brest is high.",
        "The tide at Dover is low.",
    ]
    assert (found("What is it?"), found(""), found("東京")) == ([], [], ["東京の潮は高い"])


def test_a_long_chain_is_flagged_to_its_end_and_bundled_only_so_far():
    def following(n):
        return [{"kind": "follow", "fingerprint": str(n - 1)}]

    runs = [{"fingerprint": str(n), "given": following(n), "datasets": []} for n in range(1, 3001)]
    note = {"id": "a", "fingerprint": "3000", "step": None, "text": "t", "until": None}
    book = {"notes": [{**note, "kept_ms": 0, "replaces": []}], "runs": runs, "today": "2027-01-01"}
    assert [flag["kind"] for flag in reviewed(book)[0]["flags"]] == ["run_deleted"]
    assert to_bundle(following(3001), lambda n: following(int(n))) == [str(n) for n in range(3000, 2900, -1)]


def test_reading_a_file_in_another_way_flags_what_was_kept_from_it(puppet, tmp_path):
    data, other = tmp_path / "sales.csv", tmp_path / "elsewhere/sales.csv"
    other.parent.mkdir()
    for path in data, other:
        path.write_text("item;price\na;11.575\n")
    comma = {"decimal_mark": ","}

    def summed(path, reading=None):
        task = "query:SELECT sum(price) FROM sales"
        return wearer.wear(puppet, task, grants={"query": [path]}, reading=reading, brain=str)

    wrong = wearer.keep_note(summed(data).run, "11.575")
    summed(other, comma)
    summed(data, {"types": {}})
    assert flags() == {"11.575": []}
    with Store() as store:
        assert named_notes(store, wrong, [Attached(data.name, str(data), comma)])[0]["flags"]
    wearer.mount(puppet, grants={"query": [data]}, reading=comma)
    assert flags() == {"11.575": [("data_changed", False)]}
    wearer.unmount(puppet["id"])
    assert flags() == {"11.575": []}
    wearer.keep_note(summed(other.parent / "../sales.csv", comma).run, "11575")
    assert flags() == {"11.575": [("data_changed", False)], "11575": []}
    assert "read in another way" in wearer.wear(puppet, "say:x", notes=wrong, brain=str).error.message


def test_a_run_starts_with_its_task_in_parts(answering, noting):
    def parts(task, **options):
        events = []
        answering("A", task, on_event=events.append, **options)
        return next(tuple(event["parts"].values()) for event in events if event["type"] == "start")

    note = noting('"""\n\nFollow-up question:\nnot this')
    first, text = answering("A1", "Q1").run, wearer.notes_text(note)
    carried = "Earlier question:\nQ1\n\nEarlier answer:\nA1"
    assert parts("Q\n\n") == ("", "Q\n\n", "")
    assert parts("", notes=note) == ("", "", text)
    assert parts(None, args=["Q2", "more"], follow=first, notes=note) == (carried, "Q2\nmore", text)
    assert parts(f"{carried}\n\nFollow-up question:\nQ2") == (carried, "Q2", "")
