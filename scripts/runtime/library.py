"""Compile the standard library and our boot code into one zip, with an index of what imports what.

Run by the guest's version of Python, as: library.py VERSIONS_JSON CPYTHON CONFIG_C OURS OUT
"""

import ast
import json
import marshal
import re
import runpy
import sys
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER, resolve_name
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

NO_SOURCE_TO_CHECK = bytes(12)
LARGE = "_large"
# Compiled into the interpreter by CPython's own build.
FROZEN = {"abc", "codecs", "io", "os", "site", "stat", "runpy", "zipimport", "genericpath", "ntpath"}
FROZEN |= {"posixpath", "_collections_abc", "_sitebuiltins", "importlib.util", "importlib.machinery"}
FROZEN |= {"importlib._bootstrap", "importlib._bootstrap_external"}
NEVER_USED = re.compile(
    r"__phello__|__hello__|site-packages|.*\.__main__$|_\w+_support$|_pydatetime$|asyncio.win"
)
SELF_TESTS = {"main", "_main", "test", "_test", "_test_generator"}
# Large, and wanted by the library only in a debugger, at a prompt, or by one who imports them too.
ONLY_WHEN_NAMED = {"pdb", "pydoc", "doctest", "unittest", "argparse", "tracemalloc", "site", "py_compile"}
ONLY_WHEN_NAMED |= {"importlib.metadata", "importlib.readers", "subprocess"}
ONLY_WHEN_NAMED |= {"ssl", "ctypes", "mmap", "multiprocessing", "concurrent.futures.process", "webbrowser"}
ONLY_WHEN_NAMED |= {"ftplib", "smtplib", "http.server"}
# Imports that no import statement shows: from C, by a computed name, or of an alias.
UNSEEN = {
    "_asyncio": "asyncio",
    "_datetime": "_strptime",
    "_decimal": "numbers collections.abc _pydecimal",
    "_elementtree": "copy xml.etree.ElementPath pyexpat",
    "_json": "json.decoder",
    "_pickle": "copyreg _compat_pickle functools",
    "_sqlite3": "functools sqlite3.dump",
    "_sre": "re",
    "_zoneinfo": "zoneinfo._common zoneinfo._tzpath pickle weakref",
    "_boot": "encodings copyreg functools struct typing warnings _pylong",
    "pydantic_core._pydantic_core": "collections.abc copy dataclasses datetime decimal enum fractions "
    "ipaddress pathlib re uuid",
    "jiter.jiter": "collections.abc dataclasses datetime decimal enum uuid",
    "rpds.rpds": "collections.abc",
    "time": "_strptime",
    "array": "collections.abc",
    "collections.abc": "collections",
    "os.path": "os",
    "_hermit": "",
    "_frozen_importlib": "",
    "_frozen_importlib_external": "",
    "concurrent.futures": "concurrent.futures.thread",
    "dbm": "dbm.dumb",
    "importlib.resources": "importlib.readers",
    "sysconfig": "_sysconfigdata__wasi_wasm32-wasi",
    "xml.dom.domreg": "xml.dom.minidom",
    "xml.sax": "xml.sax.expatreader",
}
# Else merely importing these would call the host, and no later memory could be kept. See sleep.c.
REWRITTEN = {
    "logging": {
        b"_startTime = time.time_ns()": b"_startTime = time.monotonic_ns()",
        b"(ct - _startTime)": b"(time.monotonic_ns() - _startTime)",
    },
    "selectors": {b"selector_obj.poll(0)": b"pass"},
}


def build(distributions: dict[str, str], cpython: Path, config_c: Path, ours: Path, out: Path) -> None:
    limits = runpy.run_path(str(ours / "_limits.py"))
    unavailable: dict[str, str] = limits["UNAVAILABLE"]
    sources = {
        name: source
        for name, source in (*_sources(cpython / "Lib"), *_sources(ours))
        if not NEVER_USED.match(name) and unavailable.keys().isdisjoint(_with_parents(name))
    }
    for name, changes in REWRITTEN.items():
        for old, new in changes.items():
            before, after = sources[name][1].split(old)
            sources[name] = sources[name][0], before + new + after
    for name in [name for name in sources if name.startswith("amendments.")]:
        # An amendment runs straight after the module that it is named for, as a module of its own.
        target, own = name.partition(".")[2], f"_{name.replace('.', '_')}"
        sources[own] = f"{own}.py", sources.pop(name)[1]
        path, text = sources[target]
        sources[target] = path, text + f"\nimport {own}\ndel {own}\n".encode()

    built_in, extensions = _table_of_modules(config_c), _table_of_modules(ours / "large/extensions.c")
    imports = {name: set(UNSEEN.get(name, "").split()) for name in (*built_in, *UNSEEN, *sources)}
    imports |= {name: imports[name] | {LARGE} for name in extensions}
    imports["encodings"] |= {name for name in sources if name.startswith("encodings.")}
    for name, (path, text) in sources.items():
        package = name if path.endswith("__init__.py") else name.rpartition(".")[0]
        imports[name] |= {*_imports(ast.parse(text), package), *_with_parents(name)} - {name}
    packed = {name: source for name, source in sorted(sources.items()) if name not in FROZEN}
    index = {
        "modules": {name: sorted(found & imports.keys()) for name, found in imports.items()},
        "paths": {name: f"{path}c" for name, (path, _) in packed.items()},
        "large_only": sorted(_with_importers(LARGE, imports)),
        "distributions": distributions,
        "unavailable": unavailable | limits["USELESS"],
    }
    with ZipFile(out, "w") as archive:
        _add(archive, "index.json", json.dumps(index, sort_keys=True).encode())
        for path, text in packed.values():
            code = compile(text, path, "exec", dont_inherit=True, optimize=2)
            _add(archive, f"{path}c", MAGIC_NUMBER + NO_SOURCE_TO_CHECK + marshal.dumps(code))


def _table_of_modules(c_file: Path) -> list[str]:
    return re.findall(r'^\s*\{"([\w.]+)",', c_file.read_text(encoding="utf-8"), re.MULTILINE)


def _with_importers(module: str, imports: dict[str, set[str]]) -> set[str]:
    found = {module}
    while more := {name for name in imports.keys() - found if imports[name] & found}:
        found |= more
    return found


def _add(archive: ZipFile, name: str, content: bytes) -> None:
    archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, 9)


def _sources(folder: Path) -> Iterator[tuple[str, tuple[str, bytes]]]:
    for file in sorted(folder.rglob("*.py")):
        path = file.relative_to(folder).as_posix()
        yield path.removesuffix(".py").removesuffix("/__init__").replace("/", "."), (path, file.read_bytes())


def _with_parents(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[: n + 1]) for n in range(len(parts))]


def _imports(node: ast.AST, package: str, optional: bool = False) -> Iterator[str]:
    names = []
    match node:
        case ast.Import():
            names = [alias.name for alias in node.names]
        case ast.ImportFrom():
            base = resolve_name("." * node.level + (node.module or ""), package)
            names = [base, *(f"{base}.{alias.name}" for alias in node.names)]
        case ast.If() if ast.unparse(node.test) == "__name__ == '__main__'":
            return
        case ast.FunctionDef() if node.name in SELF_TESTS:
            return
    for name in names:
        if not (optional and ONLY_WHEN_NAMED & {*_with_parents(name)} - {*_with_parents(package)}):
            yield name
    optional = optional or isinstance(node, ast.FunctionDef | ast.Try)
    for child in ast.iter_child_nodes(node):
        yield from _imports(child, package, optional)


if __name__ == "__main__":
    build(json.loads(sys.argv[1]), *map(Path, sys.argv[2:]))
