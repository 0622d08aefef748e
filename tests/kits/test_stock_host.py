"""Python hermits that ask, on a host with none of our code: wasmtime's own WASI, and `infer`."""

import json
import os
import subprocess
import sys

import pytest

import wearer
from support import cv_check
from support.scripts import write

HOST = """import sys, wasmtime
shell, reply, *argv = sys.argv[1:]
config, wasi, i32 = wasmtime.Config(), wasmtime.WasiConfig(), wasmtime.ValType.i32()
config.cache = True
wasi.argv = ["hermit", *argv]
wasi.inherit_stdin(), wasi.inherit_stdout(), wasi.inherit_stderr()
engine = wasmtime.Engine(config)
store, linker = wasmtime.Store(engine), wasmtime.Linker(engine)
store.set_wasi(wasi)
linker.define_wasi()
infer = lambda caller, at, size: caller.get("memory").write(caller, reply.encode(), at)
linker.define_func("env", "infer", wasmtime.FuncType([i32, i32], [i32]), infer, access_caller=True)
try: linker.instantiate(store, wasmtime.Module.from_file(engine, shell)).exports(store)["_start"](store)
except wasmtime.ExitTrap as ended: sys.exit(ended.code)
"""
DOCUMENTS = json.dumps({"cv": {"name": "cv.pdf", "text": "Go."}, "advert": {"text": "Rust."}})
CHAT = """print("Hello.")
while True:
    try: print(input("> ").upper())
    except EOFError: break
"""


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")

    def start(shell, *args):
        (folder / "shell.wasm").write_bytes(shell)
        command = [sys.executable, "-c", HOST, folder / "shell.wasm", cv_check.REPLY, *args]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(
            command, **pipes, encoding="utf-8", env={**os.environ, "XDG_CACHE_HOME": folder}
        )

    return start


def test_it_asks_waits_and_prints_its_answer(start):
    with start(cv_check.packed().shell, DOCUMENTS) as host:
        assert host.stderr.readline() == '\x1ehermit:progress {"text": "Reading cv.pdf"}\n'
        assert host.stderr.readline() == f'\x1ehermit:ask {{"text": "{cv_check.QUESTION}"}}\n'
        out, err = host.communicate("Four\n")
    assert (host.returncode, out) == (0, cv_check.PRINTED)
    assert err.endswith(f"\x1ehermit:data {cv_check.REPLY}\n")


def test_a_question_with_no_answer_fails_the_run(start):
    with start(cv_check.packed().shell, DOCUMENTS) as host:
        out, err = host.communicate("")
    assert (host.returncode, out) == (1, "")
    assert err.endswith(f"EOFError: Nobody answered {cv_check.QUESTION!r}.\n")


def test_a_chat_loop_that_never_imports_hermit_asks_and_says_why_it_ended(start, tmp_path):
    with start(wearer.pack(write(tmp_path, {"agent.py": CHAT})).shell) as host:
        out, err = host.communicate("één\r\ntwo\u2028lines\n")
    assert out == "Hello.\nÉÉN\nTWO\nLINES\n"
    assert err.startswith('\x1ehermit:ask {"text": "> "}\n' * 3 + "hermit: Nobody answered '> '.")
