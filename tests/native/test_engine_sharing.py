"""One compiled shell serves many runs, and a run that has ended leaves nothing behind."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from wasmtime import _func

import wearer
from support.hermits import ROOT, built, guest
from wearer.native import data_files

ASKS_THEN_LOOPS = guest(
    """(local $n i32) (drop (call $infer (i32.const 64) (i32.const 1)))
    (loop (br_if 0 (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 1000))))"""
)


def wear(brain=str, **options):
    return wearer.wear(shell=ASKS_THEN_LOOPS, brain=brain, keep=False, **options).status


def test_stopping_one_run_of_a_shell_leaves_the_others_going():
    asked, answer, stop = threading.Event(), threading.Event(), threading.Event()

    def slowly(prompt):
        asked.set()
        answer.wait(60)
        return "x"

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(wear, slowly)
        assert asked.wait(60)
        assert wear(on_event=lambda event: event["type"] == "call" and stop.set(), signal=stop) == "stopped"
        answer.set()
        assert waiting.result() == "done"
    assert [wear(slowly) for _ in range(3)] == ["done"] * 3


def test_wasmtime_keeps_none_of_an_ended_runs_functions():
    """They hold the guest's memory, and lie where Python's collector cannot free them."""
    before = set(_func.FUNCTIONS.handles)
    assert wear(lambda prompt: "x") == "done"
    assert set(_func.FUNCTIONS.handles) <= before


def test_an_ended_runs_data_is_freed_at_once(monkeypatch):
    loaded, load = [], data_files.load
    monkeypatch.setattr(data_files, "load", lambda *args: loaded.append(load(*args)) or loaded[-1])
    grants = {"query": [ROOT / "tests/samples/orders.csv"]}
    assert (
        "42" in wearer.wear(shell=built("puppet"), task="query:SELECT 6 * 7", brain=str, grants=grants).stdout
    )
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        loaded[0].connection.execute("SELECT 1")
