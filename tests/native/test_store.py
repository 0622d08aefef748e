import contextlib
import sqlite3
import subprocess
import sys
import threading

import pytest

import wearer
from support.hermits import ROOT, built


def answering(*replies):
    """A brain that pauses the run once these are used up."""
    remaining = list(replies)
    return lambda prompt: remaining.pop(0)


def sql(home, statement):
    with contextlib.closing(sqlite3.connect(home / "runs.sqlite")) as db:
        return db.execute(statement).fetchall()


def test_each_step_is_committed_before_the_hermit_goes_on_and_only_the_owner_reads_it(puppet, home):
    modes = {}

    def brain(prompt):
        modes.update({path.name: path.stat().st_mode & 0o777 for path in (home, *home.iterdir())})
        (live,) = wearer.history()
        return f"{live.status} {live.steps}"

    assert wearer.wear(puppet, "chain:3", brain=brain).stdout == "unfinished 0\nunfinished 1\nunfinished 2\n"
    assert modes == {"wearer": 0o700, **{f"runs.sqlite{end}": 0o600 for end in ("", "-wal", "-shm")}}
    assert sql(home, "PRAGMA user_version") == [(1,)]


def test_nothing_is_written_unless_a_run_is_to_be_kept(puppet, model, home):
    assert wearer.wear(puppet, "infer:a", brain=model.brain, keep=False).run is None
    assert wearer.history() == []
    assert not home.exists()


def test_a_run_keeps_its_shell_once_for_each_hash(puppet, publisher, home):
    first, second = (wearer.wear(puppet, "chain:2", brain=answering("a")) for _ in range(2))
    del publisher.routes[puppet["url"].removeprefix(publisher.url)]
    publisher.publish(built("c"))
    assert wearer.verify(first.proof).ok
    done = wearer.wear("guest", index=publisher.url, resume=first.run, brain=answering("b"))
    assert (done.run, done.stdout) == (first.run, "a\nb\n")
    assert wearer.verify(done.run).ok
    assert [run.id for run in wearer.history()] == [second.run, first.run]
    for run, shells in ((first.run, 1), (second.run, 0)):
        wearer.delete_run(run)
        assert sql(home, "SELECT count(*) FROM shells") == [(shells,)]
    assert (home / "runs.sqlite").stat().st_size < 100_000


def test_a_run_forks_if_another_went_on_first(puppet):
    paused = wearer.wear(puppet, "chain:2", brain=answering("a"))

    def overtaken(prompt):
        wearer.wear(resume=paused.run, brain=answering("first"))
        return "second"

    fork = wearer.wear(resume=paused.run, brain=overtaken)
    assert wearer.open_run(paused.run).stdout == "a\nfirst\n"
    assert (wearer.open_run(fork.run), fork.stdout) == (fork, "a\nsecond\n")
    assert wearer.verify(fork.run).ok


def test_a_proof_finds_its_stored_run_and_a_rewind_makes_another(puppet):
    paused = wearer.wear(puppet, "chain:2", brain=answering("a"))
    done = wearer.wear(resume=paused.proof, brain=answering("b"))
    rewound = wearer.wear(resume=done.run, rewind={"step": 2, "reply": "c"}, brain=answering())
    assert (done.run, rewound.stdout) == (paused.run, "a\nc\n")
    assert [run.id for run in wearer.history("GUEST chain")] == [rewound.run, done.run]
    assert wearer.history("other") == []


@pytest.mark.parametrize("by", ["run", "proof"])
def test_resuming_a_finished_run_and_stopping_it_changes_nothing(puppet, home, by):
    done = wearer.wear(puppet, "chain:2", brain=answering("a", "b"))
    before, stop = sql(home, "SELECT * FROM runs"), threading.Event()
    options = {"signal": stop, "on_event": lambda event: event["type"] == "replayed" and stop.set()}
    assert wearer.wear(resume=getattr(done, by), **options).status == "stopped"
    assert wearer.wear(resume=getattr(done, by)) == done == wearer.open_run(done.run)
    assert sql(home, "SELECT * FROM runs") == before


def test_resuming_restores_the_terms_and_no_key_or_secret_is_stored(puppet, model, serve, home, monkeypatch):
    site = serve({"/page": "the page"})
    secrets = [{"host": site.url, "header": "X-Key", "value": "hush-hush-hush"}]
    monkeypatch.chdir(ROOT / "tests/samples")
    paused = wearer.wear(
        puppet,
        args=["infer:a", f"get:{site.url}/page", "query:SELECT 41 + 1 FROM orders", "infer:b", "infer:c"],
        brain={**model.brain, "key": "sk-the-models-key"},
        grants={"http_get": [site.url], "query": ["orders.csv"]},
        secrets=secrets,
        budget={"infer_calls": 2, "memory_mb": 600},
        approvals={"http_get": "ask"},
    )
    monkeypatch.chdir(home)
    assert paused.error.code == "approval_needed"
    assert wearer.wear(resume=paused.run, brain=model.brain).error.code == "secret_needed"
    again = {"resume": paused.run, "brain": model.brain, "secrets": secrets}
    assert wearer.wear(**again).error.code == "approval_needed"
    spent = wearer.wear(**again, approve=lambda question: True)
    assert spent.error.code == "budget_infer_calls"
    assert "the page" in spent.stdout and "42" in spent.stdout
    assert wearer.wear(**again, budget={"infer_calls": 3}).status == "done"
    stored = b"".join(path.read_bytes() for path in home.iterdir())
    assert b"the page" in stored and b"hush-hush" not in stored and b"the-models-key" not in stored


@pytest.mark.parametrize("fault", ["not a folder", "damaged", "newer"])
def test_an_unusable_store_gives_one_notice_and_is_left_alone(puppet, home, fault):
    file = home if fault == "not a folder" else home / "runs.sqlite"
    file.parent.mkdir(exist_ok=True)
    if fault == "newer":
        sql(home, "PRAGMA user_version = 99")
    else:
        file.write_text("Somebody's notes. " * 100)
    before, events = file.read_bytes(), []
    result = wearer.wear(puppet, "chain:2", brain=answering("a", "b"), on_event=events.append)
    assert (result.stdout, result.run) == ("a\nb\n", None)
    (notice,) = [event for event in events if event["type"] in ("notice", "kept")]
    assert "WEARER_HOME" in notice["message"]
    assert wearer.verify(result.proof).ok
    assert file.read_bytes() == before


def test_the_store_catches_up_once_the_disk_has_room_again(puppet):
    code = f"""
import resource, wearer
sizes = [1, resource.RLIM_INFINITY]
def brain(prompt):
    resource.setrlimit(resource.RLIMIT_FSIZE, (sizes.pop(0), resource.RLIM_INFINITY))
    return "a"
wearer.wear({puppet!r}, "chain:2", brain=brain, on_event=lambda event: print(event.get("message", "")))
"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.count("not being kept") == 1
    assert [(run.status, run.steps) for run in wearer.history()] == [("done", 2)]


def test_several_processes_begin_one_store_at_once(puppet):
    code = f"""
import sys, wearer
wearer.wear({puppet!r}, "chain:20", brain=lambda prompt: "a", on_event=lambda event:
    event["type"] == "start" and (print(flush=True), sys.stdin.read()))
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", code], **pipes) for _ in range(4)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0] * 4
    assert [(run.status, run.steps) for run in wearer.history()] == [("done", 20)] * 4
