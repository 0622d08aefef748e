"""What the recorder and the tests of this release share."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from support.hermits import EVERYTHING, guest, sha256
from support.loopback import Reply

HERE = Path(__file__).parent
RECORDED = HERE / "recorded"
GONE = "/gone"  # stands for the recorder's folder

_IMPORTS = "".join(
    f'(import "{module}" "{name}" (func ${name} (param i32 i32) (result i32)))'
    for module, names in (("env", EVERYTHING), ("wasi_snapshot_preview1", ("args_sizes_get", "args_get")))
    for name in names
)
# Sends each argument out, and prints the reply on a line. "S…" is a query, "h…" a URL, and the rest prompts.
RELAY = guest(
    """(local $n i32) (local $at i32) (local $length i32) (local $first i32)
    (drop (call $args_sizes_get (i32.const 16) (i32.const 20)))
    (drop (call $args_get (i32.const 32) (i32.const 1024)))
    (i32.store8 (i32.const 24) (i32.const 10))
    (loop $arguments
      (local.set $n (i32.add (local.get $n) (i32.const 1)))
      (if (i32.ge_u (local.get $n) (i32.load (i32.const 16))) (then return))
      (local.set $at (i32.load offset=32 (i32.mul (local.get $n) (i32.const 4))))
      (local.set $first (i32.load8_u (local.get $at)))
      (local.set $length (i32.const 0))
      (loop $bytes
        (local.set $length (i32.add (local.get $length) (i32.const 1)))
        (br_if $bytes (i32.load8_u (i32.add (local.get $at) (local.get $length)))))
      (memory.copy (i32.const 65536) (local.get $at) (local.get $length))
      (call $print (i32.const 65536)
        (if (result i32) (i32.eq (local.get $first) (i32.const 83))
          (then (call $query (i32.const 65536) (local.get $length)))
          (else (if (result i32) (i32.eq (local.get $first) (i32.const 104))
            (then (call $http_get (i32.const 65536) (local.get $length)))
            (else (call $infer (i32.const 65536) (local.get $length)))))))
      (call $print (i32.const 24) (i32.const 1))
      (br $arguments))""",
    imports=_IMPORTS,
)
# Its sum is 11575 only if the comma is read as the decimal mark.
PRICES = "item;price\nrope;1.250\nsail;10.325\n"
COMMA = {"decimal_mark": ","}
SUM = "SELECT sum(price) FROM prices"
THOUGHT = "Let me think this over in private."
DRAFT = """# /// script
# dependencies = []
# [tool.hermit]
# capabilities = []
# ///
print('drafted', 6 * 7)
"""


def answer(prompt):
    """The model. It fails on "fail", and reasons on "think"."""
    if prompt == "think":
        message = {"role": "assistant", "content": "Thought through.", "reasoning_content": THOUGHT}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]})
        return Reply(body, 200, {"content-type": "application/json"})
    return Reply("no", 400) if prompt == "fail" else f"echo {prompt}"


def write_files(folder):
    """The relay as a published folder, and the data."""
    (folder / "relay").mkdir()
    (folder / "relay/relay.wasm").write_bytes(RELAY)
    card = {"url": "relay.wasm", "content_hash": sha256(RELAY), "required_capabilities": EVERYTHING}
    (folder / "relay/card.json").write_text(json.dumps({"id": "relay", "version": "3", **card}))
    (folder / "prices.csv").write_text(PRICES)


def restore_store(dump, folder):
    home = Path(os.environ["WEARER_HOME"])
    home.mkdir()
    with closing(sqlite3.connect(home / "runs.sqlite")) as store:
        store.executescript(dump.read_text(encoding="utf-8").replace(GONE, folder.as_posix()))


def within(now, then):
    """`now` without the keys that were added since `then`, to be compared with it."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: within(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(within, now, then))
    return now
