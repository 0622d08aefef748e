"""C forgives a call through a pointer of the wrong type, and WebAssembly traps. So check them all.

This reads every built-in type and module out of a started interpreter's memory.
"""

import struct
from itertools import count, takewhile

import pytest
import wasmtime

from support.python_shells import obedient
from wearer.core.shells import wasm

LIST_ALL = """
import importlib, os
for package in ("pydantic_core", "jiter", "rpds"):
    sys.modules[package] = type(sys)(package)
    sys.modules[package].__path__ = []
modules = [importlib.import_module(name) for name in sys.builtin_module_names]
types = [object]
for each in types:
    types += [sub for sub in type.__subclasses__(each) if sub not in types]
print(*(f"type {id(each)} {each.__name__}" for each in types), sep="\\n")
print(*(f"module {id(each)} {each.__name__}" for each in modules), sep="\\n")
os._exit(0)
"""
# CPython's structs, word by word: how many arguments the function there takes, with ! if it returns nothing.
TYPE = ". . . . . . 1! . 2 3 . 1 . . . 1 3 1 2 3 . . . 3 1 3 . 1 1"
TYPE += " . . . . . 3 3 . 3 2 3 1! 1 . . . . . 1! . 1! 4"
TYPE_TABLES = {
    10: "1 1 1 3",
    12: "2 2 2 2 2 3 1 1 1 1 1 2 2 2 2 2 1 . 1 2 2 2 2 3 2 2 2 2 2 2 2 2 2 1 2 2",
    13: "1 2 2 2 . 3 . 2 2 2",
    14: "1 2 3",
    20: "3 2!",
}
TYPE_METHODS, TYPE_ATTRIBUTES, ATTRIBUTE = 29, 31, ". 2 3 . ."
MODULE_DEFINITION, MODULE_METHODS, MODULE = 3, 8, ". . . . . . . . . . 3 1 1!"
METHOD_BY_FLAGS = {0x1: "2", 0x3: "3", 0x4: "2", 0x8: "2", 0x80: "3", 0x82: "4", 0x282: "5"}
CALLING_FLAGS = 0x28F


def table_of(shell):
    """The shape of the function behind each pointer."""
    at = {each.id: wasm.Reader(shell, each.body, each.end) for each in wasm.sections(shell)}
    types, imports, functions, elements = (
        at[n] for n in (wasm.TYPE, wasm.IMPORT, wasm.FUNCTION, wasm.ELEMENT)
    )
    shapes, of_function = [], []
    for _ in range(types.unsigned()):
        types.byte()
        takes, gives = types.take(types.unsigned()), types.take(types.unsigned())
        shapes.append(f"{len(takes)}{'' if gives else '!'}" if {*takes, *gives} <= {0x7F} else "not words")
    for _ in range(imports.unsigned()):
        imports.name(), imports.name(), imports.byte()
        of_function.append(shapes[imports.unsigned()])
    of_function += [shapes[functions.unsigned()] for _ in range(functions.unsigned())]
    assert elements.take(5) == b"\x01\x00\x41\x01\x0b"  # one segment, from 1
    return [None, *(of_function[elements.unsigned()] for _ in range(elements.unsigned()))]


def started(shell, out):
    store, config = wasmtime.Store(), wasmtime.WasiConfig()
    config.argv, config.stdout_file = ["hermit", LIST_ALL], str(out)
    config.inherit_stderr()
    store.set_wasi(config)
    linker, module = wasmtime.Linker(store.engine), wasmtime.Module(store.engine, shell)
    linker.define_wasi()
    linker.define_unknown_imports_as_traps(module)
    exports = linker.instantiate(store, module).exports(store)
    with pytest.raises(wasmtime.ExitTrap, match="status 0"):
        exports["_start"](store)
    return bytes(exports["memory"].read(store))


def pointers(memory, kind, address):
    """Where each function pointer of a type or module is, and the shape that CPython calls it with."""

    def word(at, n):
        return struct.unpack_from("<I", memory, at + 4 * n)[0]

    def fields(at, layout):
        found = ((at + 4 * n, word(at, n), shape) for n, shape in enumerate(layout.split()) if shape != ".")
        return [each for each in found if each[1]] if at else []

    def rows(at, size):
        return takewhile(lambda row: at and word(row, 0), count(at, size))

    if kind == "module":
        definition = word(address, MODULE_DEFINITION)
        methods = definition and word(definition, MODULE_METHODS)
        yield from fields(definition, MODULE)
    else:
        methods = word(address, TYPE_METHODS)
        yield from fields(address, TYPE)
        for n, layout in TYPE_TABLES.items():
            yield from fields(word(address, n), layout)
        for row in rows(word(address, TYPE_ATTRIBUTES), 20):
            yield from fields(row, ATTRIBUTE)
    for row in rows(methods, 16):
        yield from fields(row, f". {METHOD_BY_FLAGS[word(row, 2) & CALLING_FLAGS]}")


def test_every_built_in_is_of_the_type_that_it_is_called_with(tmp_path):
    shell = obedient(large=True)
    memory, table = started(shell, tmp_path / "out"), table_of(shell)
    found = [
        (name, at - int(address), table[pointer], wanted)
        for kind, address, name in (
            line.split(maxsplit=2) for line in (tmp_path / "out").read_text().splitlines()
        )
        for at, pointer, wanted in pointers(memory, kind, int(address))
    ]
    assert {"methodcaller", "Connection", "SchemaValidator", "HashTrieMap", "zlib"} <= {
        row[0] for row in found
    }
    assert [row for row in found if row[2] != row[3]] == []
