"""Every change that we make to upstream's C and Rust before compiling it."""

import re
from pathlib import Path

_RANDOM, _SEED = "Modules/_randommodule.c", "if (self->index < 0) random_seed_urandom(self);"
# By source: a file, the one place in it to change, and what to put there.
REPLACED = {
    "cpython": [
        # The parser's own limit for WASI is deeper than stock wasmtime's stack.
        ("Parser/parser.c", "#    define MAXSTACK 4000", "#    define MAXSTACK 1500"),
        # WebAssembly traps on a call through a pointer of the wrong type. A test looks for more of these.
        ("Modules/_operator.c", "void\nmethodcaller_clear(", "int\nmethodcaller_clear("),
        ("Modules/_operator.c", "kwnames);\n    }\n}", "kwnames);\n    }\n    return 0;\n}"),
        # A generator takes its seed when it is first used, so that importing `random` needs no entropy.
        (_RANDOM, "if (random_seed_urandom(self) < 0) {", "self->index = -1; if (0) {"),
        (_RANDOM, "/* Random methods */", "static int random_seed_urandom(RandomObject *);"),
        (_RANDOM, "if (self->index >= N) {", f"{_SEED} if (self->index >= N) {{"),
        (_RANDOM, "state = PyTuple_New(N+1);", f"{_SEED} state = PyTuple_New(N+1);"),
    ],
    # The three become parts of one library, which can hold only one version of pyo3.
    "rust/pydantic-core": [("Cargo.toml", '["cdylib", "rlib"]', '["rlib"]')],
    "rust/jiter": [("crates/jiter-python/Cargo.toml", '["cdylib", "rlib"]', '["rlib"]')],
    "rust/rpds-py": [
        ("Cargo.toml", 'name = "rpds"\ncrate-type = ["cdylib"]', 'name = "rpds_py"\ncrate-type = ["rlib"]'),
        ("Cargo.toml", 'version = "0.29.0"', 'version = "0.30.1"'),
    ],
}
_STRING = r'"((?:[^"\\]|\\.)*)"'
_DOCSTRING = re.compile(rf"PyDoc_STR(?:VAR\(\s*(\w+),|\()((?:\s*{_STRING})+)\s*\)", re.DOTALL)
_END_OF_SIGNATURE = r")\n--\n\n"


def apply(source: str, folder: Path) -> None:
    for name, old, new in REPLACED.get(source, ()):
        before, after = (folder / name).read_text(encoding="utf-8").split(old)
        (folder / name).write_text(before + new + after, encoding="utf-8")
    if source == "cpython":
        _keep_signatures(folder)


def _keep_signatures(cpython: Path) -> None:
    """A built-in's signature is the start of its docstring, and CPython is built without docstrings."""
    for file in (f for part in ("Modules", "Objects", "Python") for f in (cpython / part).rglob("*.[ch]")):
        text = file.read_text(encoding="latin-1")
        # The docstrings of slots are put together by macros, and are short.
        kept = _DOCSTRING.sub(_signature, text).replace("PyDoc_STR(DOC)", "DOC")
        if kept != text:
            file.write_text(kept, encoding="latin-1")


def _signature(found: re.Match[str]) -> str:
    whole = "".join(re.findall(_STRING, found[2], re.DOTALL)).replace("\\\n", "")
    signature, end, _ = whole.partition(_END_OF_SIGNATURE)
    if not end:
        return found[0]
    return f'PyDoc_VAR({found[1]}) = "{signature}{end}"' if found[1] else f'"{signature}{end}"'
