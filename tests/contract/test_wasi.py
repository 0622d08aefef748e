import pytest

from support.hermits import guest
from wearer.core import wasi
from wearer.core.shells.signatures import WASI_SIGNATURES

TYPES = {"i": "i32", "I": "i64"}


def declared(name):
    params, results = (" ".join(TYPES[code] for code in side) for side in wasi.SIGNATURES[name].split(":"))
    return f'(import "wasi_snapshot_preview1" "{name}" (func ${name}_ (param {params}) (result {results})))'


def called(name, *args):
    params = wasi.SIGNATURES[name].partition(":")[0]
    values = [*args, *[64] * len(params)]
    return (
        f"(call ${name}_ {' '.join(f'({TYPES[c]}.const {v})' for c, v in zip(params, values, strict=False))})"
    )


def errnos(wear, publisher, calls):
    stores = (f"(i32.store8 (i32.const {1000 + n}) {called(*call)})" for n, call in enumerate(calls))
    start = f"{' '.join(stores)} (call $print (i32.const 1000) (i32.const {len(calls)}))"
    result = wear(publisher.publish(guest(start, imports=" ".join(map(declared, wasi.SIGNATURES)))))
    assert result["error"] is None
    return list(result["stdout"].encode())


def test_all_46_functions_link_and_no_other_descriptor_exists(wear, publisher):
    assert len(wasi.SIGNATURES) == 46 and wasi.SIGNATURES == WASI_SIGNATURES
    names = [name for name in wasi.SIGNATURES if name.startswith(("fd_", "path_", "sock_"))]
    assert errnos(wear, publisher, [(name, 3, 3, 3) for name in names]) == [8] * len(names)


def test_the_standard_streams_are_no_files_or_sockets(wear, publisher):
    expected = {
        ("fd_prestat_get", 0): 8,
        ("fd_seek", 1): 70,
        ("path_open", 0): 54,
        ("sock_send", 1): 57,
        ("fd_write", 0): 8,
        ("fd_read", 1): 8,
        ("fd_read", 0): 0,
        ("fd_write", 1, 64, 2000): 28,
        ("clock_time_get", 9): 28,
        ("poll_oneoff", 64, 64, 0): 28,
        ("fd_close", 2): 0,
        ("fd_write", 2): 8,
    }
    assert errnos(wear, publisher, list(expected)) == list(expected.values())


@pytest.mark.parametrize(
    ("call", "size"),
    [
        (("fd_fdstat_get", 1), 24),
        (("fd_filestat_get", 1), 64),
        (("clock_res_get", 0), 8),
        (("random_get", 64, 5), 5),
    ],
)
def test_a_result_touches_only_its_own_bytes(wear, publisher, call, size):
    start = f"""(memory.fill (i32.const 32) (i32.const 35) (i32.const 200)) (drop {called(*call)})
      (call $print (i32.const 60) (i32.const 4)) (call $print (i32.const {64 + size}) (i32.const 4))
      (call $print (i32.const 64) (i32.const {size}))"""
    stdout = wear(publisher.publish(guest(start, imports=declared(call[0]))))["stdout"]
    assert stdout[:8] == "#" * 8
    assert stdout[8:] != "#" * size


@pytest.mark.parametrize("call", [("args_get", -4), ("random_get", 0, -1), ("fd_write", 1, -8, 2)])
def test_a_bad_pointer_ends_the_run(wear, publisher, call):
    card = publisher.publish(guest(f"(drop {called(*call)})", imports=declared(call[0])))
    assert wear(card)["error"]["code"] == "bad_pointer"


def test_a_sleep_really_waits(puppet):
    first, second = puppet("infer:a", "sleep:400", "infer:b")["proof"]["steps"]
    assert second["at"] - first["at"] >= 390
