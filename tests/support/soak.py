"""What the soaks in tests/soak share. WEARER_SOAK multiplies their cycles."""

import contextlib
import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict

import psutil

import wearer
from support.batches import until
from support.loopback import HANG_UP, Reply

SCALE = int(os.environ.get("WEARER_SOAK", 1))
_SOON = {"retry-after-ms": "5"}
_FAULTS = {
    "hang up": HANG_UP,
    "429": Reply({"error": {"message": "Slow down."}}, 429, _SOON),
    "502": Reply(b"\xff\xfe", 502, _SOON),
    "html": Reply("<html>"),
    "cut": Reply('{"choices": ['),
}


class UnreliableModel:
    """For prompts such as `name/3`, the third call of the run `name`. No two answers are alike."""

    def __init__(self, model):
        self.faults = Counter()
        self.asked = defaultdict(list)  # the steps of each run, as they came
        self.answers = defaultdict(list)  # by prompt
        self.calls = 0
        self._tries = Counter()
        self._lock = threading.Lock()
        model.answer = self._answer

    def _answer(self, prompt):
        name, step = self.place(prompt)
        with self._lock:
            self.calls += 1
            self._tries[prompt] += 1
            self.asked[name].append(step)
            pick = random.Random(f"{prompt} {self._tries[prompt]}")
            fault = pick.choices([None, *_FAULTS], [80, 1, 4, 4, 2, 2])[0]
            if fault:
                self.faults[fault] += 1
            else:
                self.answers[prompt].append(answer := self.answer(prompt))
        time.sleep(pick.random() / 100)
        return _FAULTS[fault] if fault else answer

    def place(self, prompt):
        name, _, step = prompt.partition("/")
        return name, int(step)

    def answer(self, prompt):
        return f"answer {self.calls}"

    def check(self, name, steps, stdout):
        """A run never went back to a call that it had passed, and printed the last answer to each."""
        assert self.asked[name] == sorted(self.asked[name]), name
        assert stdout.splitlines() == [self.answers[f"{name}/{n}"][-1] for n in range(steps)]

    @property
    def repeated(self):
        return sum(len(answers) - 1 for answers in self.answers.values())


def asking(name, steps):
    """The puppet's arguments."""
    return [f"infer:{name}/{n}" for n in range(steps)]


class Commands:
    """Runs `wearer` from any thread, and kills it at a chosen moment."""

    def __init__(self):
        self.started = self.kills = 0

    def run(self, *words, kill_when=None, delay=0, typed=""):
        """Its JSON, or else its error. None if killed, `delay` s after `kill_when()`."""
        command = [sys.executable, "-m", "wearer", *map(str, words), "--json"]
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=out, stderr=err, start_new_session=True
            )
            with process.stdin:
                process.stdin.write(typed.encode())
            self.started += 1
            try:
                if kill_when:
                    while process.poll() is None and not kill_when():
                        time.sleep(0.002)
                    time.sleep(delay)
                    process.kill()
                process.wait(300)
            finally:
                process.kill()
            until(lambda: not _in_session(process.pid), 60)
            out.seek(0), err.seek(0)
            said = err.read()
            assert b"Traceback" not in said and b"not being kept" not in said, said.decode()
            self.kills += process.returncode == -9
            assert process.returncode in (0, 1, -9), said.decode()
            return None if process.returncode == -9 else json.loads(out.read() or "0") or said.decode()


def _in_session(leader):
    for process in psutil.process_iter():
        with contextlib.suppress(ProcessLookupError, psutil.NoSuchProcess):
            if os.getsid(process.pid) == leader and process.status() != psutil.STATUS_ZOMBIE:
                return True
    return False


def after(count, more):
    """True once `count()` has grown by `more`."""
    target = count() + more
    return lambda: count() >= target


def check_store(home):
    """Returns the number of runs, all of which have verified."""
    with contextlib.closing(sqlite3.connect(home / "runs.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
    # An MCP server that is killed as a run begins may leave it with no step, and no call to go on with it.
    runs = [run for run in wearer.history() if run.steps or run.status != "unfinished"]
    for run in runs:
        assert (verdict := wearer.verify(run.id)).ok, (run, verdict)
    return len(runs)


def footprint(process):
    return {
        "MB": process.memory_info().rss >> 20,
        "threads": process.num_threads(),
        "files": process.num_fds(),
    }


def check_level(footprints):
    """The last third is no larger than the first, give or take what an allocator or a pool holds."""
    third = len(footprints) // 3
    for name, slack in {"MB": 25, "threads": 8, "files": 8}.items():
        values = [each[name] for each in footprints]
        assert min(values[-third:]) <= max(values[:third]) + slack, (name, values)
