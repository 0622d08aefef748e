import wasmtime

from wearer.browser.rehearsal import GUEST

SOURCE = """
(module
  (import "wasi_snapshot_preview1" "args_get" (func $args (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "clock_time_get" (func $time (param i32 i64 i32) (result i32)))
  (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (import "env" "infer" (func $infer (param i32 i32) (result i32)))
  (memory (export "memory") 5)
  (func (export "_start")
    (drop (call $args (i32.const 0) (i32.const 32)))
    (drop (call $time (i32.const 0) (i64.const 0) (i32.const 8)))
    (drop (call $random (i32.const 8) (i32.const 8)))
    (i32.store (i32.const 0) (i32.const 39))
    (i32.store (i32.const 4) (call $infer (i32.const 39) (i32.const 6)))
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))))
"""


def test_the_built_in_guest_is_its_source_less_the_names():
    compiled = bytes(wasmtime.wat2wasm(SOURCE))
    assert compiled[: compiled.rindex(b"\x04name") - 2] == GUEST
