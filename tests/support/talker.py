"""A guest that writes marked lines and reads answers, with no kit."""

import json

from support.hermits import INFER, guest

_IMPORTS = f"""{INFER}
(import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "args_get" (func $args_get (param i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "args_sizes_get" (func $args_sizes_get (param i32 i32) (result i32)))"""
_BUFFER, _TEXTS = 1 << 10, 1 << 20
_VECTOR = "(i32.store (i32.const 0) (i32.const {})) (i32.store (i32.const 4) (i32.const {}))"
_CALL = "(drop (call ${} (i32.const {}) (i32.const 0) (i32.const 1) (i32.const 8)))"

# Each of these is an action that prints what it got: one read of stdin, or the only argument.
READ = f"""{_VECTOR.format(_BUFFER, 1 << 19)} {_CALL.format("fd_read", 0)}
(call $print (i32.const {_BUFFER}) (i32.load (i32.const 8)))"""
ARGUMENT = f"""(drop (call $args_sizes_get (i32.const 16) (i32.const 20)))
(drop (call $args_get (i32.const 32) (i32.const {_BUFFER})))
(call $print (i32.const {_BUFFER + 7}) (i32.sub (i32.load (i32.const 20)) (i32.const 8)))"""


def stdout(text):
    return [(1, text)]


def stderr(text):
    return [(2, text)]


def mark(kind, value):
    return stderr(f"\x1ehermit:{kind} {json.dumps(value)}\n")


def ask(text, **more):
    """Prints the answer's line. The card must have `asks`."""
    return [*mark("ask", {"text": text, **more}), READ]


def infer(prompt):
    """Prints the reply."""
    return [("infer", prompt)]


def talker(*actions):
    code, texts = [], b""
    for step in (step for action in actions for step in ([action] if isinstance(action, str) else action)):
        if isinstance(step, str):
            code.append(step)
            continue
        where, data = step[0], step[1].encode()
        at, texts = _TEXTS + len(texts), texts + data
        if where == "infer":
            buffer, size = f"(i32.const {_BUFFER})", f"(i32.const {len(data)})"
            code.append(f"(memory.copy {buffer} (i32.const {at}) {size})")
            code.append(f"(call $print {buffer} (call $infer {buffer} {size}))")
        else:
            code.append(f"{_VECTOR.format(at, len(data))} {_CALL.format('fd_write', where)}")
    escaped = "".join(f"\\{byte:02x}" for byte in texts)
    pages = (_TEXTS + len(texts)) // (1 << 16) + 1
    memory = f'(memory (export "memory") {pages}) (data (i32.const {_TEXTS}) "{escaped}")'
    return guest(" ".join(code), _IMPORTS, memory)
