"""`wearer batch` as a real process that is killed or interrupted, and with workers in other processes."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from support.batches import ASKS_TWICE, lines, marked, table, until
from support.loopback import HANG_UP
from wearer.cli import main

TASKS = [f"t{n}" for n in range(40)]
EXPECTED = [(f"{n:03}", "done", f"{task}++") for n, task in enumerate(TASKS)]
WORDS = ["batch", "guest", "tasks.csv", "--out", "out.jsonl", "--concurrency", "4"]
COMMAND = [sys.executable, "-m", "wearer", *WORDS]


@pytest.fixture(autouse=True)
def surroundings(terminal, model, publisher):
    publisher.publish(ASKS_TWICE)
    model.answer = marked
    table(TASKS)


def results():
    return [(line["id"], line["status"], line["stdout"]) for line in lines()]


def repeated(model):
    return sorted((Counter(model.prompts) - Counter(set(model.prompts))).elements())


def hold(model, prompts):
    """Those prompts get no answer until the event is set. Returns it, and the ones that have come."""
    held, release = [], threading.Event()

    def answer(prompt):
        if prompt in prompts and not release.is_set():
            held.append(prompt)
            release.wait(120)
        return marked(prompt) if not model.closed.is_set() else HANG_UP

    model.answer = answer
    return release, held


@pytest.mark.parametrize(
    "ending", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM], ids=lambda each: each.name
)
def test_ended_half_way_and_run_again_it_repeats_only_the_calls_in_flight(model, ending, capsys):
    in_flight = ["t1+", "t20", "t21+", "t22+"]
    release, held = hold(model, in_flight)
    # A shell starts a background job with SIGINT ignored, and a child would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(COMMAND, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        try:
            until(lambda: len(held) == 4)
        finally:
            process.send_signal(ending)
        said = process.communicate(timeout=60)[1]
    release.set()
    assert sorted(results()) == [EXPECTED[0], *EXPECTED[2:20]]
    if ending != signal.SIGKILL:
        assert process.returncode == 1 and results() == sorted(results())
        assert "40 tasks: 19 done, 21 left" in said and "same command" in said and "Traceback" not in said
    assert main([*WORDS, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["counts"] == {"done": 40}
    assert results() == EXPECTED
    assert repeated(model) == in_flight


def test_a_terminal_shows_a_bar_and_further_arguments_follow_the_task(capsys, monkeypatch, model):
    table(["a", "!"])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main([*WORDS, "--", "--json"]) == 1
    said = capsys.readouterr().err
    assert (
        "2/2" in said and "1 not done" in said and "Row 2 is the first not done: The hermit crashed" in said
    )
    assert model.prompts[0] == "a\0--json"


def test_a_pool_of_processes_that_were_forked_after_a_compilation(model):
    program = f"""
import concurrent.futures, multiprocessing, wearer
wearer.wear("guest", "first", brain=str)
with concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
    wearer.batch("guest", "tasks.csv", "out.jsonl", brain={model.brain}, executor=pool)
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
    assert (results(), repeated(model)) == (EXPECTED, [])


@pytest.mark.soak
@pytest.mark.parametrize("shared_home", [True, False])
def test_a_dask_cluster_that_loses_a_worker_gives_the_same_results(model, home, shared_home):
    from distributed import LocalCluster

    release, held = hold(model, ["t20+", "t21+", "t22+", "t23+"])
    settings = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    started = []

    def start(words, **environment):
        started.append(subprocess.Popen(words, env=os.environ | environment))
        return started[-1]

    with LocalCluster(n_workers=0, **settings) as cluster:
        try:
            worker = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
            worker += ["--host", "127.0.0.1", "--nthreads", "2", "--no-nanny", "--no-dashboard"]
            for name in "doomed", "spared":
                own = home if shared_home else Path(name).absolute()
                start(worker, WEARER_KEY=f"key-of-{name}", WEARER_HOME=str(own))
            until(lambda: len(cluster.scheduler.workers) == 2)
            command = start([*COMMAND, "--dask", cluster.scheduler_address], WEARER_KEY="key-of-caller")
            until(lambda: len(held) == 4)
            asked = {seen.json["messages"][-1]["content"]: seen.headers for seen in model.requests}
            lost = sorted(each for each in held if asked[each]["authorization"] == "Bearer key-of-doomed")
            started[0].kill()
            started[0].wait()
            release.set()
            assert command.wait(120) == 0
        finally:
            for process in started:
                process.kill()
                process.wait()
    assert results() == EXPECTED
    keys = {seen.headers["authorization"] for seen in model.requests}
    assert keys == {"Bearer key-of-doomed", "Bearer key-of-spared"}
    assert len(lost) == 2
    assert repeated(model) == (lost if shared_home else sorted([*lost, *(each[:-1] for each in lost)]))
