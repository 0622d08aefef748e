"""One batch, killed again and again, and begun twice at once."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import wearer
from support.batches import ASKS_TWICE, lines, table
from support.soak import SCALE, UnreliableModel, after, check_level, check_store, footprint

pytestmark = pytest.mark.soak
TASKS, AT_ONCE = 240 * SCALE, 6
WORDS = ["batch", "guest", "tasks.csv", "--out", "out.jsonl", "-j", AT_ONCE]


class ForTwoCalls(UnreliableModel):
    """The guest's second prompt is the first answer."""

    def place(self, prompt):
        return prompt.split()[0], prompt.count(" ")

    def answer(self, prompt):
        return f"{prompt} {self.calls}"


def test_each_task_has_exactly_one_result(commands, model, publisher, home):
    publisher.publish(ASKS_TWICE)
    unreliable, pick = ForTwoCalls(model), random.Random(18)
    tasks = [f"{'!' * (n % 40 == 7)}t{n}" for n in range(TASKS)]  # on those the guest traps
    settled, refused = {}, 0

    def sitting(calls, delay):
        return commands.run(*WORDS, kill_when=after(lambda: unreliable.calls, calls), delay=delay)

    while settled.keys() != set(tasks):
        pick.shuffle(tasks)
        table(tasks)
        copies = pick.choice([1, 1, 2])
        with ThreadPoolExecutor(copies) as pool:
            moments = [pick.randint(1, 80)] * copies, [pick.random() / 30] * copies
            for ended in filter(None, pool.map(sitting, *moments)):
                if ended["status"] == "refused":
                    refused += 1
                    assert (copies, ended["error"]["code"]) == (2, "batch_running"), ended
        # A kill may have cut the last line.
        whole = map(json.loads, Path("out.jsonl").read_bytes().split(b"\n")[:-1])
        now = {line["task"]: line["run"] for line in whole if line["batch"]["finished"]}
        assert settled.items() <= now.items()
        settled = now
    calls = unreliable.calls
    trapped = sum(task.startswith("!") for task in tasks)
    assert commands.run(*WORDS)["counts"] == {"done": TASKS - trapped, "failed": trapped}
    print(f"\n{TASKS} tasks, {commands.kills} kills, {refused} second copies refused, {calls} calls,")
    print(f"{unreliable.repeated} in flight and repeated, faults {dict(unreliable.faults)}")
    assert [line["task"] for line in lines()] == tasks and unreliable.calls == calls
    for line in lines():
        if line["status"] == "done":
            task = line["task"]
            assert unreliable.asked[task] == sorted(unreliable.asked[task])
            assert line["stdout"] == unreliable.answers[unreliable.answers[task][-1]][-1]
    assert check_store(home) == TASKS
    assert commands.kills >= 5 and unreliable.repeated <= commands.kills * AT_ONCE


def test_a_long_batch_does_not_grow(terminal, model, publisher):
    publisher.publish(ASKS_TWICE)
    process, footprints = psutil.Process(), []

    def answer(prompt):
        if prompt.endswith("00"):
            footprints.append(footprint(process))
        return "x" * 50_000  # so that keeping replies or results would show

    tasks = [f"t{n}" for n in range(100, 100 + 900 * SCALE)]
    assert wearer.batch("guest", tasks, "out.jsonl", brain=answer).counts == {"done": len(tasks)}
    print(f"\n{len(tasks)} tasks: from {footprints[0]} to {footprints[-1]}")
    check_level(footprints)
