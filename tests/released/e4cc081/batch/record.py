"""Wrote the files beside it. It is run as the recorder in the folder above is."""

import os
import shutil
import sqlite3
import tempfile
import threading
from contextlib import chdir, closing
from pathlib import Path

import wearer
from support.batches import ASKS_TWICE, marked
from support.hermits import Publisher
from support.model import MockModel

HERE = Path(__file__).resolve().parent

with tempfile.TemporaryDirectory() as scratch, chdir(scratch), MockModel() as model, Publisher() as index:
    os.environ.update(WEARER_HOME=scratch, WEARER_INDEX="")
    signal, card = threading.Event(), index.publish(ASKS_TWICE)
    Path("data.csv").write_text("n\n1\n")
    tasks = [{"task": task, "model": "T"} for task in "abcd"]
    options = {"brain": model.brain, "grants": {"query": ["data.csv"], "http_get": ["a.invalid"]}}
    model.answer = marked
    wearer.batch(card, tasks, "finished.jsonl", **options)
    model.answer = lambda prompt: (signal.set() or model.stall()) if prompt == "c+" else marked(prompt)
    wearer.batch(card, tasks, "half.jsonl", concurrency=1, signal=signal, **options)
    for name in "finished.jsonl", "half.jsonl":
        shutil.copy(name, HERE)
    with closing(sqlite3.connect("runs.sqlite")) as store:
        dump = "\n".join([*store.iterdump(), "PRAGMA user_version = 1;\n"])
    (HERE / "runs.sql").write_text(dump.replace(scratch, "/gone"))
