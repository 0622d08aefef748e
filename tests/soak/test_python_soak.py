"""A Python hermit that asks and hands back files, killed as it starts, as it runs and as they are written."""

import random
from collections import defaultdict
from itertools import count
from pathlib import Path

import pytest

import wearer
from support.scripts import script
from support.soak import SCALE, UnreliableModel, after, check_store
from wearer.native.places import compiled_folder

pytestmark = pytest.mark.soak
RUNS, STEPS, COPIES = 2 * SCALE, 6, 50
AGENT = f"""BALLAST = bytes(range(256)) * 100_000  # so that keeping its memory takes a while
import hashlib, sys, hermit
assert hashlib.sha256(BALLAST).digest() == hashlib.sha256(bytes(range(256)) * 100_000).digest()
for step in range({STEPS}):
    answer = hermit.ask(f"Question {{step}}?")
    reply = hermit.infer(f"{{sys.argv[1]}}/{{step}}/{{answer}}")
    print(reply)
    for copy in range({COPIES}):
        hermit.save(f"{{step}}-{{copy}}.txt", f"{{answer}} {{reply}}\\n" * 50)"""


class AfterAnswers(UnreliableModel):
    """Each prompt ends in the person's answer."""

    def __init__(self, model):
        super().__init__(model)
        self.heard = defaultdict(set)

    def place(self, prompt):
        name, step, answer = prompt.split("/")
        self.heard[name, int(step)].add(answer)
        return name, int(step)


@pytest.fixture
def cache(commands, cli, monkeypatch, tmp_path):
    """One of its own. What takes long to compile is brought from the suite's."""
    Path("agent.py").write_text(script(AGENT, 'capabilities = ["infer"]', "asks = true"))
    cli("pack", "agent.py", "--out", "packed")
    wearer.wear("packed", "warm", brain=str, ask=lambda question: "", keep=False)
    shared, own = compiled_folder(), tmp_path / "cache"
    own.mkdir(0o700)
    for entry in shared.glob("*.compiled"):
        (own / entry.name).symlink_to(entry)
    monkeypatch.setenv("WEARER_CACHE", str(own))
    return own


def test_no_answer_call_or_file_is_lost_or_wrong(commands, cache, model, home):
    unreliable, pick, sittings, torn = AfterAnswers(model), random.Random(28), count(), 0

    def sitting(name, kill_when=None, delay=0):
        stored, number = wearer.history(name), next(sittings)
        words = ["--resume", stored[0].id] if stored else ["packed", name]
        if stored and stored[0].status == "done":
            words = ["runs", "show", stored[0].id]
        typed = "".join(f"line {n} of sitting {number}\n" for n in range(pick.randint(2, STEPS)))
        words = words if words[0] == "runs" else ["run", *words]
        ended = commands.run(*words, "--out-dir", name, kill_when=kill_when, delay=delay, typed=typed)
        assert not ended or ended["status"] in ("done", "paused"), ended

    def half_kept():
        return set(cache.glob("tmp*.started"))

    def written(name):
        return {path.name: path.read_text() for path in Path(name).glob("[!.]*")}

    for name in (f"run{n}x" for n in range(RUNS)):
        for _ in range(10):  # until a kill has come in the middle of keeping
            for entry in set(cache.glob("*.started")) - (before := half_kept()):
                entry.unlink()
            sitting(name, after(lambda: len(half_kept()), 1), pick.random() / 200)
            if half_kept() - before:
                torn += 1
                break
        while wearer.history(name)[0].status != "done":
            called = after(lambda: unreliable.calls, pick.randint(1, 3))
            sitting(name, called, pick.random() ** 3 / 10)
        for _ in range(3):
            for path in Path(name).glob("[!.]*"):
                path.unlink()
            sitting(name, after(lambda: len(list(Path(name).glob("*"))), pick.randint(1, 100)))  # noqa: B023
            partly, files = written(name), wearer.open_run(wearer.history(name)[0].id).files
            assert partly.items() <= {(each, data.decode()) for each, data in files.items()}
        sitting(name)

        replies, files = [], {}
        for step in range(STEPS):
            (answer,) = unreliable.heard[name, step]  # once it has reached the hermit, it is not asked again
            replies.append(unreliable.answers[f"{name}/{step}/{answer}"][-1])
            files |= {f"{step}-{copy}.txt": f"{answer} {replies[-1]}\n" * 50 for copy in range(COPIES)}
        assert unreliable.asked[name] == sorted(unreliable.asked[name])
        assert wearer.open_run(wearer.history(name)[0].id).stdout.splitlines() == replies
        assert written(name) == files
    print(f"\n{RUNS} runs, {commands.started} processes, {commands.kills} kills, {torn} while keeping,")
    print(f"{unreliable.calls} calls, {unreliable.repeated} repeated, faults {dict(unreliable.faults)}")
    assert check_store(home) == RUNS and torn and unreliable.repeated <= commands.kills
    assert len(set(cache.glob("*.started")) - half_kept()) == 1
