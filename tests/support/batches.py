"""What the tests of batches share."""

import json
import time
from pathlib import Path

import pytest

import wearer
from support.hermits import INFER, guest

_ARGS = "".join(
    f'(import "wasi_snapshot_preview1" "{name}" (func ${name} (param i32 i32) (result i32)))'
    for name in ("args_sizes_get", "args_get")
)
# So that data and hosts can be granted.
_UNUSED = "".join(INFER.replace("infer", name) for name in ("query", "http_get"))
# Asks its arguments, then the reply, and prints the second reply. It traps on a task that starts with "!".
ASKS_TWICE = guest(
    """(drop (call $args_sizes_get (i32.const 16) (i32.const 20)))
    (drop (call $args_get (i32.const 32) (i32.const 1017)))
    (if (i32.eq (i32.load8_u (i32.const 1024)) (i32.const 33)) (then unreachable))
    (call $print (i32.const 1024)
      (call $infer (i32.const 1024)
        (call $infer (i32.const 1024) (i32.sub (i32.load (i32.const 20)) (i32.const 8)))))""",
    imports=INFER + _UNUSED + _ARGS,
)


def refusal(call, *args, **options):
    with pytest.raises(wearer.WearerError) as raised:
        call(*args, **options)
    return raised.value


def marked(prompt):
    """With this as the model, the task t costs the calls t and t+, and prints t++."""
    return f"{prompt}+"


def lines(path="out.jsonl"):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def table(tasks, path="tasks.csv"):
    Path(path).write_text("id,task\n" + "".join(f"{n:03},{task}\n" for n, task in enumerate(tasks)))
    return path


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
