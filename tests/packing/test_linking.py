import gzip
import itertools
import re
import subprocess
import sys

import pytest
import wasmtime
from hypothesis import given, settings
from hypothesis import strategies as st

from support.hermits import ROOT, built
from support.python_shells import FILES, obedient
from wearer.core.shells import wasm
from wearer.errors import WrongCall
from wearer.native.authoring.packer import shipped_runtime
from wearer.packing import linking
from wearer.packing.linking import CAPABILITIES, link, recognise, unlink

RUNTIME = shipped_runtime()
EARLIER = (ROOT / "hermits/paper-audit/earlier/1.0.0.wasm").read_bytes()
SMALL = {"agent.py": b"print(1)", "data/a": b"a"}
# Nothing of ours helps it here: no files, no environment, and the host's own stack.
FOR_ANY_HOST = """
import _hermit, asyncio, random
def deep(_=0): list(map(deep, [0]))
try: deep()
except RecursionError: print(asyncio.run(asyncio.sleep(0.01, "woke")))
print(_hermit.infer(open("data/words.txt", "rb").readline().strip()).decode())
print(random.random())
"""
# The compiled modules alone, without their packages' Python.
TOO_DEEP = """
import sqlite3
for package in ("pydantic_core", "jiter"):
    sys.modules[package] = type(sys)(package)
    sys.modules[package].__path__ = []
from pydantic_core._pydantic_core import SchemaValidator, to_json
import jiter.jiter
again = lambda value: endless.validate_python(value)
endless = SchemaValidator({"type": "function-plain", "function": {"type": "no-info", "function": again}})
itself = {"type": "definition-ref", "schema_ref": "a"}
lists = {"type": "list", "items_schema": itself, "ref": "a"}
nested = SchemaValidator({"type": "definitions", "schema": itself, "definitions": [lists]})
deep = []
for _ in range(9999): deep = [deep]
sql = sqlite3.connect(":memory:")
sql.create_function("f", 0, lambda: sql.execute("select f()"))
for use in (again, nested.validate_python, to_json, jiter.jiter.to_json, lambda _: sql.execute("select f()")):
    try: use(deep)
    except Exception as error: print(type(error).__name__.replace("PydanticSerialization", "Value"))
"""


def on_stock_wasmtime(shell, folder, script=FOR_ANY_HOST):
    def infer(caller, at, length):
        reply = b"echo " + caller.get("memory").read(caller, at, at + length)
        caller.get("memory").write(caller, reply, at)
        return len(reply)

    engine, i32 = wasmtime.Engine(), wasmtime.ValType.i32()
    linker, module = wasmtime.Linker(engine), wasmtime.Module(engine, shell)
    linker.define_wasi()
    linker.define_func("env", "infer", wasmtime.FuncType([i32, i32], [i32]), infer, access_caller=True)
    while True:
        store, config = wasmtime.Store(engine), wasmtime.WasiConfig()
        config.argv, config.stdout_file = ["hermit", script], str(folder / "out")
        store.set_wasi(config)
        linker.instantiate(store, module).exports(store)["_start"](store)
        yield (folder / "out").read_bytes()


def on_browser_wasi_shim(shell, folder):
    (folder / "shell.wasm").write_bytes(shell)
    host = ROOT / "tests/support/shim_host.mjs"
    while True:
        yield subprocess.check_output(["node", host, folder / "shell.wasm", FOR_ANY_HOST])


@pytest.mark.parametrize("host", [on_stock_wasmtime, on_browser_wasi_shim])
def test_the_same_shell_runs_on_other_hosts(host, tmp_path):
    first, second = (out.decode().splitlines() for out in itertools.islice(host(obedient(), tmp_path), 2))
    assert first[:2] == second[:2] == ["woke", "echo één"]
    assert float(first[2]) != float(second[2])


def test_the_larger_interpreter_stays_within_stock_wasmtimes_stack(tmp_path):
    lines = next(on_stock_wasmtime(obedient(large=True), tmp_path, TOO_DEEP)).decode().split()
    assert lines == ["RecursionError", "ValidationError", "ValueError", "RecursionError", "OperationalError"]


def imports_of(shell):
    section = next(section for section in wasm.sections(shell) if section.id == wasm.IMPORT)
    reader = wasm.Reader(shell, section.body, section.end)
    for _ in range(reader.unsigned()):
        yield reader.name(), reader.name()
        reader.skip_numbers(2)


@pytest.mark.parametrize("declared", [c for n in range(4) for c in itertools.combinations(CAPABILITIES, n)])
def test_a_shell_imports_only_wasi_and_what_is_declared(declared):
    shell = link(RUNTIME, [], SMALL, declared)
    wasmtime.Module.validate(wasmtime.Engine(), shell)
    others = {(module, name) for module, name in imports_of(shell) if module != "wasi_snapshot_preview1"}
    assert others == {("env", name) for name in declared}
    assert not [name for _, name in imports_of(shell) if name.startswith(("path_", "sock_", "environ_"))]
    assert unlink(RUNTIME, shell).capabilities == list(declared)


def test_order_does_not_matter_and_unlinking_gives_the_input():
    shell = link(RUNTIME, ["json", "csv"], FILES, ["infer", "query"])
    assert shell == link(RUNTIME, ["csv", "json"], dict(reversed(FILES.items())), ["query", "infer"])
    stdlib, files, _ = unlink(RUNTIME, shell)
    assert files == FILES and {"csv", "json.decoder"} <= set(stdlib) and "asyncio" not in stdlib


def test_a_typical_shell_is_under_3_mb_gzipped():
    typical = ["csv", "dataclasses", "datetime", "inspect", "json", "pathlib", "random", "re", "statistics"]
    assert len(gzip.compress(link(RUNTIME, typical, SMALL, ["infer"]), 6)) < 3_000_000


def test_other_shells_are_not_recognised():
    shell = link(RUNTIME, [], SMALL, ["infer"])
    for other in (b"", built("puppet"), RUNTIME.interpreter_for([]), shell[:-1], shell + b"\x00\x02\x01x"):
        assert unlink(RUNTIME, other) is None


@settings(max_examples=25)
@given(st.data())
def test_a_changed_byte_is_either_unrecognised_or_shown(data):
    shell = bytearray(link(RUNTIME, [], SMALL, ["infer"]))
    table = shell.rindex(b"hermit/agent.py")
    at = data.draw(st.integers(0, len(shell) - 1) | st.integers(table - 4000, table + 50))
    shell[at] ^= 1
    found = unlink(RUNTIME, bytes(shell))
    assert found is None or found.files != SMALL


@pytest.mark.parametrize("module", ["sqlite3", "rpds.rpds", "pydantic_core._pydantic_core"])
def test_only_a_module_that_needs_it_brings_the_larger_interpreter(module):
    small, large = obedient(), link(RUNTIME, [module], SMALL, ["infer"])
    assert b"SQLite format 3" in large and b"PydanticUndefined" not in small
    assert set(imports_of(large)) == set(imports_of(small))
    assert unlink(RUNTIME, large).files == SMALL


def test_no_path_of_the_machine_that_built_it_is_in_the_runtime():
    assert not re.search(rb"/root/|/home/\w|\.cargo/|\.cache/hermit", obedient(large=True))


@settings(max_examples=40)
@given(st.data())
def test_a_changed_byte_of_an_earlier_shell_is_either_unrecognised_or_shown(data):
    shell = bytearray(EARLIER)
    table, library = shell.index(b"hermit/agent.py"), shell.rindex(b"lib/")
    places = [(0, 4000), (0, len(shell) - 1), (table - 4000, table + 50), (library, len(shell) - 1)]
    shell[data.draw(st.one_of(st.integers(*place) for place in places))] ^= 1
    found = recognise(RUNTIME, bytes(shell))
    assert found is None or found[1] != recognise(RUNTIME, EARLIER)[1]


def test_an_earlier_shell_is_recognised_only_as_its_release_would_link_it():
    library, files, capabilities = linking._read_archive(linking._appended(EARLIER))

    def rebuilt(library=library, capabilities=capabilities, after=b""):
        archive = linking._write_archive(library, files, capabilities) + after
        return recognise(RUNTIME, linking._with_archive(EARLIER, archive))

    assert rebuilt()[1] == files
    assert rebuilt({**library, "more.pyc": b""}) is None
    assert rebuilt({path: code for path, code in library.items() if path != "struct.pyc"}) is None
    assert rebuilt({**library, "_boot.pyc": RUNTIME.bytecode([])["_boot.pyc"]}) is None
    assert rebuilt(capabilities=CAPABILITIES) is None
    assert rebuilt(after=b"hidden") is None
    assert recognise(RUNTIME, EARLIER + b"\x00\x02\x01x") is None


@pytest.mark.parametrize(
    "path", ["", "/a", "../lib/json.pyc", "a//b", "./a", "a\0", "agent.py/a", "a" * 2000]
)
def test_a_path_that_the_guest_would_read_differently_is_refused(path):
    with pytest.raises(WrongCall, match=r"cannot be packed|also a file"):
        link(RUNTIME, [], {**SMALL, path: b""}, [])


@pytest.mark.parametrize(("stdlib", "capabilities"), [(["tkinter"], []), ([], ["shell"])])
def test_an_unknown_name_is_refused(stdlib, capabilities):
    with pytest.raises(WrongCall, match=(stdlib + capabilities)[0]):
        link(RUNTIME, stdlib, SMALL, capabilities)


@pytest.mark.runtime
def test_the_committed_runtime_is_what_its_sources_build():
    command = [sys.executable, "-m", "scripts.build_runtime", "--check"]
    assert subprocess.run(command, cwd=ROOT, check=False).returncode == 0
