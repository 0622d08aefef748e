"""The terminal's cache of compiled shells."""

import gc

import pytest
import wasmtime

import wearer
from support.hermits import guest
from wearer.api import turns
from wearer.core.shells.shell import Shell
from wearer.native.engine import cache

LARGE = "(func " + "(drop (i64.const 0x7fffffffffffffff))" * 6000 + ")"
EXIT = '(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))'


def shell(word, pages=2, extra="", start="(call $print (i32.const 70000) (i32.const 3))", imports=""):
    data = f'(memory (export "memory") {pages}) (data (i32.const 70000) "{word}")'
    return guest(start, imports=imports, extra=f"{data} {LARGE} {extra}")


def printed(data):
    gc.collect()  # as in a new process, no earlier run holds the shell
    result = wearer.wear(shell=data, task="", keep=False)
    return result.error.code if result.error else result.stdout


@pytest.fixture
def folder(home, monkeypatch):
    monkeypatch.delenv("WEARER_CACHE")
    return home / "compiled"


@pytest.fixture
def compilations(monkeypatch):
    made, real = [], wasmtime.Module.__init__
    monkeypatch.setattr(wasmtime.Module, "__init__", lambda *args: (made.append(1), real(*args))[1])
    return made


def test_shells_that_differ_only_in_data_are_compiled_once_into_a_private_folder(folder, compilations):
    assert [printed(shell("one")), printed(shell("two", pages=9))] == ["one", "two"]
    assert len(compilations) == 1
    [entry] = folder.iterdir()
    assert [path.stat().st_mode & 0o777 for path in (folder.parent, folder, entry)] == [0o700, 0o700, 0o600]


def test_shells_that_import_other_functions_share_a_compilation_and_each_gets_its_own(folder, compilations):
    def importing(name):
        imports = f'(import "wasi_snapshot_preview1" "{name}" (func $f (param i32 i32) (result i32)))'
        start = (
            "(drop (call $f (i32.const 70000) (i32.const 16))) (call $print (i32.const 70000) (i32.const 1))"
        )
        return shell("?", start=start, imports=imports)

    assert [printed(importing(name)) for name in ("args_sizes_get", "environ_sizes_get")] == ["\2", "\0"]
    assert len(compilations) == 1


def test_the_guest_finds_the_memory_that_it_declared(folder):
    size = "(i32.store8 (i32.const 70000) (i32.add (i32.const 48) (memory.size)))"
    start = f"{size} (call $print (i32.const 70000) (i32.const 3))"
    assert [printed(shell("?ab", pages, start=start)) for pages in (2, 7)] == ["2ab", "7ab"]


def test_a_start_function_sees_the_data_and_data_out_of_bounds_still_traps(folder):
    copy = "(func $s (i32.store8 (i32.const 70002) (i32.load8_u (i32.const 70000)))) (start $s)"
    assert printed(shell("one", extra=copy)) == "ono"
    assert printed(shell("one", pages=1)) == "trap"


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b"", lambda b: b[:5000] + b"\xcc" + b[5001:]])
def test_a_damaged_entry_is_compiled_again(folder, compilations, damage):
    printed(shell("one"))
    [entry] = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [printed(shell("one")), printed(shell("one"))] == ["one", "one"]
    assert len(compilations) == 2


def test_one_entry_cannot_stand_in_for_another(folder):
    other = shell("two", start="(call $print (i32.const 70000) (i32.const 1))")
    printed(shell("one"))
    [first] = folder.iterdir()
    printed(other)
    [second] = set(folder.iterdir()) - {first}
    second.write_bytes(first.read_bytes())
    assert printed(other) == "t"


def test_a_folder_that_others_can_write_is_not_used(folder, compilations):
    printed(shell("one"))
    folder.chmod(0o777)
    assert printed(shell("one")) == "one"
    assert len(compilations) == 2


def test_the_entry_used_longest_ago_makes_room(folder, compilations, monkeypatch):
    a, b, c = (shell("abc", start=f"(call $print (i32.const 70000) (i32.const {n}))") for n in (1, 2, 3))
    printed(a)
    monkeypatch.setitem(cache.MAX_BYTES, ".compiled", next(folder.iterdir()).stat().st_size * 2.5)
    assert [printed(each) for each in (b, a, c, a)] == ["ab", "a", "abc", "a"]
    assert (len(compilations), len(list(folder.iterdir()))) == (3, 2)


def test_ended_runs_that_await_the_collector_hold_one_copy_of_their_shell(compilations):
    """Else a server's memory and open files grow by a compiled shell with each run."""
    data = guest("(call $exit (i32.const 0))", EXIT)  # too small for the folder
    gc.disable()
    try:
        runs = [wearer.wear(shell=data, task="").run for _ in range(3)]
        assert all(wearer.verify(run).ok for run in runs)
    finally:
        gc.enable()
    assert len(compilations) == 1


def test_paused_runs_that_await_the_collector_hold_one_copy_too(puppet):
    """A pause is an error, whose traceback holds every frame of the call, with the shell as it was read."""

    def copies():
        return sum(type(each) is Shell for each in gc.get_objects())

    gc.collect()
    before = copies()
    gc.disable()
    try:
        for _ in range(2):
            turn = turns.start(puppet, args=["infer:a", "infer:b"])
            assert turns.reply(turn.run, "one").status == "paused"
        assert copies() <= before + 1
    finally:
        gc.enable()
