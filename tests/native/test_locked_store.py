"""A store that another program has locked is waited for once, and is not taken for a damaged one."""

import sqlite3
from contextlib import closing

import wearer
from wearer.native.store import database


def test_a_locked_store_is_waited_for_once_and_catches_up(puppet, home, monkeypatch):
    wearer.wear(puppet, "say:first", brain=str)
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.5)
    waits, events, connect = [], [], sqlite3.connect

    class Watched(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement == "BEGIN IMMEDIATE":
                waits.append(super().execute("PRAGMA busy_timeout").fetchone()[0])
            return super().execute(statement, *values)

    with closing(connect(home / "runs.sqlite", isolation_level=None)) as other:
        monkeypatch.setattr(sqlite3, "connect", lambda *args, **more: connect(*args, **more, factory=Watched))
        other.execute("BEGIN IMMEDIATE")

        def brain(prompt):
            if prompt.startswith("step 3"):
                other.rollback()
            return "a"

        result = wearer.wear(puppet, "chain:5", brain=brain, on_event=events.append)
    assert waits == [500, 100, 100, 100, 100, 500, 500]
    [notice] = [event["message"] for event in events if event["type"] == "notice"]
    assert "another program has it locked" in notice and "aside" not in notice
    assert wearer.open_run(result.run).stdout == "a\n" * 5
