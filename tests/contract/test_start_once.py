"""A started hermit's memory is kept. It carries nothing from run to run, and no run can tell."""

import json
import uuid

import pytest

import wearer
from support.hermits import module
from support.starting import Page, Terminal
from wearer.native.authoring.packer import shipped_runtime
from wearer.packing.linking import link


@pytest.fixture
def host(engine, request, tmp_path, monkeypatch):
    if engine == "native":
        return Terminal(tmp_path / "cache", monkeypatch)
    return Page(request.getfixturevalue("warm_page"), request.getfixturevalue("site"))


@pytest.fixture
def python(publisher):
    """Publishes a shell that no cache has seen."""

    def publish(script, stdlib=(), **modules):
        files = {f"site/{name}.py": source.encode() for name, source in modules.items()}
        files |= {"agent.py": script.encode(), "unique": uuid.uuid4().bytes}
        needs = ["infer"] if any(b"infer" in content for content in files.values()) else []
        return publisher.publish(link(shipped_runtime(), stdlib, files, needs))

    return publish


@pytest.fixture
def stepper(publisher):
    """Its first step does `first`. Its second prints the digit that `shown` gives."""

    def publish(first="", shown="(i32.load (i32.const 64))", extra="", start="(loop (br_if 0 (call $step)))"):
        return publisher.publish(
            module(f"""
            (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
            (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
            (import "wasi_snapshot_preview1" "args_get" (func $args (param i32 i32) (result i32)))
            (memory (export "memory") 1)
            (global $stack (export "__stack_pointer") (mut i32) (i32.const 0))
            (data (i32.const 0) "\\10\\00\\00\\00\\01") (data (i32.const 9000) "{uuid.uuid4()}")
            {extra}
            (func $step (export "hermit_step") (result i32)
              (if (i32.eqz (i32.load (i32.const 32)))
                (then (i32.store (i32.const 32) (i32.const 1)) {first} (return (i32.const 1))))
              (i32.store (i32.const 16) (i32.add (i32.const 48) {shown}))
              (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
              (i32.const 0))
            (func (export "_start") {start})""")
        )

    return publish


def store(digit):
    return f"(i32.store (i32.const 64) (i32.const {digit}))"


def seen(*runs):
    return [(run["stdout"], run["first"]) for run in runs]


HOARDER = """
import builtins, json, os, random, sys, time
import _hermit, hoard
found = {"task": sys.argv[1], "reply": _hermit.infer(sys.argv[1].encode()).decode(), "now": time.time(),
         "random": [random.random(), hoard.own.random(), os.urandom(8).hex()]}
carried = [hoard.kept[:], vars(builtins).get("kept"), os.environ.get("KEPT"), os.path.exists("/tmp/kept")]
hoard.kept.append(found)
builtins.kept = os.environ["KEPT"] = json.dumps(found)
try: open("/tmp/kept", "w").write(json.dumps(found))
except OSError: pass
print(json.dumps([found, carried]))
"""


def test_a_hermit_cannot_carry_its_task_a_reply_or_randomness_into_its_next_run(host, python, model):
    card = python(HOARDER, ["json", "random"], hoard="import random; kept, own = [], random.Random()")
    model.answer = lambda prompt: prompt.upper()
    runs = [host.wear(card=card, task=task, brain=model.brain) for task in ("one", "two", "three")]
    assert [run["first"] for run in runs] == [True, False, False]
    found, carried = zip(*(json.loads(run["stdout"]) for run in runs), strict=True)
    assert carried == ([[], None, None, False],) * 3
    assert [(each["task"], each["reply"]) for each in found] == [
        ("one", "ONE"),
        ("two", "TWO"),
        ("three", "THREE"),
    ]
    assert len({number for each in found for number in each["random"]}) == 9
    for each, run in zip(found, runs, strict=True):
        assert 0 <= each["now"] - run["proof"]["start"]["started_ms"] / 1000 < 600


@pytest.mark.parametrize(
    "reading",
    ["sys.argv[1]", "_hermit.infer(b'x')", "random.random()", "os.urandom(8)", "time.time()"],
)
def test_what_a_library_reads_as_it_is_imported_is_its_own_runs(host, python, model, reading):
    greedy = f"import os, random, sys, time, _hermit\nvalue = {reading}"
    card = python("import greedy\nimport json\nprint(greedy.value)", ["json", "random"], greedy=greedy)
    replies = iter(["one", "two"])
    model.answer = lambda prompt: next(replies)
    first, second = (host.wear(card=card, task=task, brain=model.brain) for task in ("a", "b"))
    assert (first["status"], second["status"], second["first"]) == ("done", "done", False)
    assert first["stdout"] != second["stdout"]


ORDERLY = '''"""The docstring."""
from __future__ import annotations
import os, sys, time
began = time.monotonic()
print("first")
os.environ["MODE"] = "loud"
sys.path.insert(0, "/hermit/site/extra")
import noisy
"not the docstring"
def typed(value: Unknown): pass
import hidden, logging, random
time.sleep(0.05)
print(__doc__, noisy.mode, hidden.word, 0.05 <= time.monotonic() - began < 0.06, random.random())
'''


def test_a_script_runs_in_order_and_its_proof_verifies_with_the_memory_and_without(host, python, verify_on):
    noisy = "import os, sys; mode = os.environ['MODE']; print('second'); print('note', file=sys.stderr)"
    card = python(
        ORDERLY, ["logging", "random", "__future__"], noisy=noisy, **{"extra/hidden": "word = 'found'"}
    )
    runs = [host.wear(card=card, task="") for _ in range(2)]
    assert [run["first"] for run in runs] == [True, False]
    for run in runs:
        assert run["stdout"].startswith("first\nsecond\nThe docstring. loud found True 0.")
        assert run["stderr"] == "note\n"
    # The other host begins without the memory, and then has it.
    for engine in "native", "browser":
        assert [verify_on(engine, run["proof"])["ok"] for run in reversed(runs)] == [True, True]


def test_main_gets_each_runs_inputs_though_it_was_defined_in_the_opening(host, publisher, model, tmp_path):
    source = f"import hermit\n@hermit.main\ndef main(n: int): return n + 1\nimport csv  # {uuid.uuid4()}"
    (tmp_path / "agent.py").write_text(source)
    packed = wearer.pack(tmp_path / "agent.py")
    card = publisher.publish(packed.shell, inputs=packed.card["inputs"])
    results = [host.wear(card=card, inputs={"n": n}, brain=model.brain) for n in (1, 2)]
    assert [(each["first"], each["data"]) for each in results] == [(True, 2), (False, 3)]


def test_what_was_printed_before_an_import_fails_is_shown(host, python):
    run = host.wear(card=python("print('before')\nimport broken", broken="1 / 0"), task="")
    assert (run["stdout"], run["exit_code"]) == ("before\n", 1)
    assert 'File "agent.py", line 2' in run["stderr"] and "_opening" not in run["stderr"]


def test_the_memory_is_kept_for_the_next_visit_or_process(host, stepper):
    host.use_empty_storage()
    card = stepper(
        f"{store(7)} (drop (memory.grow (i32.const 1)))", "(i32.add (memory.size) (i32.load (i32.const 64)))"
    )
    first = host.wear(card=card, task="")
    host.come_back(entries=1)
    assert seen(first, host.wear(card=card, task="")) == [("9", True), ("9", False)]


@pytest.mark.parametrize("how", ["cut", "changed", "swapped"])
def test_a_damaged_or_foreign_entry_is_not_used(host, stepper, how):
    host.use_empty_storage()
    cards = [stepper(store(digit)) for digit in (1, 2)]
    assert seen(*(host.wear(card=card, task="") for card in cards)) == [("1", True), ("2", True)]
    host.come_back(entries=2)
    host.spoil(how)
    assert seen(*(host.wear(card=card, task="") for card in cards)) == [("1", True), ("2", True)]


def test_memory_that_grew_under_one_budget_is_not_used_under_another(host, stepper):
    card = stepper("(drop (memory.grow (i32.const 16)))", "(i32.gt_u (memory.size) (i32.const 1))")
    runs = (host.wear(card=card, task="", budget={"memory_mb": size}) for size in (2, 1))
    assert seen(*runs) == [("1", True), ("0", True)]


SEVEN = "(func $seven (result i32) (i32.const 7)) (elem declare func $seven) (table 1 funcref)"
HIDING = {
    "a global": ("(global.set $g (i32.const 7))", "(global.get $g)", "(global $g (mut i32) (i32.const 0))"),
    "the stack pointer": ("(global.set $stack (i32.const 7))", "(global.get $stack)"),
    "a table": (
        "(table.set (i32.const 0) (ref.func $seven))",
        "(call_indirect (result i32) (i32.const 0))",
        SEVEN,
    ),
    "a table's size": ("(drop (table.grow (ref.null func) (i32.const 6)))", "(table.size)", SEVEN),
    "a global, behind a branch table": (
        "(block (br_table 0 0 0 (i32.const 300))) (global.set $g (i32.const 7))",
        "(global.get $g)",
        "(global $g (mut i32) (i32.const 0))",
    ),
}


@pytest.mark.parametrize("place", HIDING)
def test_nothing_is_kept_of_a_shell_with_state_outside_its_memory(host, stepper, place):
    card = stepper(*HIDING[place])
    assert seen(*(host.wear(card=card, task="") for _ in range(2))) == [("7", True)] * 2


@pytest.mark.parametrize(
    "unlike",
    [
        {"start": f"{store(7)} (loop (br_if 0 (call $step)))"},
        {"extra": f"(func $s {store(7)}) (start $s)"},
        {
            "first": "(i32.store $other (i32.const 0) (i32.const 7))",
            "shown": "(i32.load $other (i32.const 0))",
            "extra": "(memory $other 1)",
        },
    ],
    ids=["another _start", "a start function", "a second memory"],
)
def test_a_shell_that_only_has_the_names_runs_through_start(host, stepper, unlike):
    card = stepper(**unlike)
    assert seen(*(host.wear(card=card, task="") for _ in range(2))) == [("7", None)] * 2


def test_a_step_that_reads_its_task_is_not_kept(host, stepper):
    task = "(i32.sub (i32.load8_u (i32.const 207)) (i32.const 48))"
    card = stepper("(drop (call $args (i32.const 100) (i32.const 200)))", task)
    assert seen(*(host.wear(card=card, task=digit) for digit in "12")) == [("1", True), ("2", True)]


SPIN = "(loop (br 0))"
COUNT = """(loop (i64.store (i32.const 72) (i64.add (i64.load (i32.const 72)) (i64.const 1)))
  (br_if 0 (i64.lt_u (i64.load (i32.const 72)) (i64.const 2_000_000_000))))"""


def test_starting_is_not_the_hermits_time(host, stepper):
    assert host.wear(card=stepper(COUNT), task="", budget={"seconds": 0.5})["status"] == "done"


def test_the_hermits_time_begins_with_its_first_call(host, stepper):
    card = stepper(f"(drop (call $random (i32.const 100) (i32.const 1))) {SPIN}")
    assert (
        "time budget of 0.3 s" in host.wear(card=card, task="", budget={"seconds": 0.3})["error"]["message"]
    )


def test_a_hermit_can_be_stopped_while_it_starts(host, stepper):
    assert host.wear(card=stepper(SPIN), task="", stop_at="starting")["status"] == "stopped"


def test_the_time_to_start_is_limited(host, stepper):
    with host.hurried():
        error = host.wear(card=stepper(SPIN), task="", budget={"seconds": 0.3})["error"]
    assert error["code"] == "budget_seconds" and "time to start" in error["message"]


LEFT_OPEN = """
import atexit
WORD = "gone"
class Loud:
    def __del__(self): print(WORD, flush=True)
out = open(1, "w", closefd=False)
import sys
loud = Loud()
atexit.register(lambda: print("leaving", flush=True))
out.write("late")
"""


def test_what_a_script_leaves_is_finalised_at_its_end(host, python):
    assert host.wear(card=python(LEFT_OPEN), task="")["stdout"] == "leaving\ngone\nlate"


EVERY_MODULE = """
import _hermit
for name in {names}:
    try: __import__(name)
    except (ImportError, AttributeError): pass  # it is for another system
    assert _hermit.asleep(), name
"""


def test_importing_the_standard_library_needs_nothing_of_the_run(python):
    names = sorted(name for name in shipped_runtime().modules if not name.startswith(("_amendments", "this")))
    run = wearer.wear(python("import every", names, every=EVERY_MODULE.format(names=names)), task="")
    assert run.status == "done", run.stderr
