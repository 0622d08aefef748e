"""Gather the licences of everything in the Python runtime, as upstream words them."""

from collections import defaultdict
from pathlib import Path

from scripts import toolchains
from scripts.runtime import crates

# Absolute paths are the compiler's package, and the texts that Debian's notices only refer to.
NOTICES = {
    "CPython, with libmpdec, expat and the other software that it incorporates": "cpython/Doc/license.rst",
    "expat": "cpython/Modules/expat/COPYING",
    "HACL*": "cpython/Modules/_hacl/Hacl_Hash_SHA2.c",
    "BLAKE2": "cpython/Modules/_blake2/impl/blake2.h",
    "zlib": "zlib/LICENSE",
    "bzip2": "bzip2/LICENSE",
    "liblzma": "xz/COPYING.0BSD",
    "SQLite": "sqlite/LICENSE.md",
    "wasi-libc, with musl, cloudlibc and dlmalloc": "libc/usr/share/doc/wasi-libc/copyright",
    "compiler-rt": "/usr/share/doc/libclang-rt-19-dev-wasm32/copyright",
    "Apache License 2.0": "/usr/share/common-licenses/Apache-2.0",
    "CC0 1.0": "/usr/share/common-licenses/CC0-1.0",
}
INTRODUCTION = """\
The runtime of Python hermits is built from the software below, and every Python hermit contains it,
except that SQLite and the Rust crates are only in those that have the larger interpreter.
CPython's standard library is compiled without docstrings, some modules are left out, and a few
are amended to say what a hermit cannot do. Its limits on recursion are lower.
"""


def collect(tree: Path) -> str:
    notices = [(title, _read(tree / path)) for title, path in NOTICES.items()]
    notices += sorted((f"Rust: {', '.join(sorted(names))}", text) for text, names in _of_crates(tree).items())
    rule = "#" * 79
    return "\n".join([INTRODUCTION, *(f"{rule}\n# {title}\n{rule}\n\n{text}\n" for title, text in notices)])


def _of_crates(tree: Path) -> dict[str, set[str]]:
    """Each text, and the crates that come with it."""
    rust, texts = toolchains.runtime_cargo().parent.parent, defaultdict[str, set[str]](set)
    for name in ("MIT", "Unicode-3.0"):
        texts[_read(rust / f"share/doc/rust/licenses/{name}.txt")].add("Rust's library")
    for source in set(crates.compiled_sources(tree)) - {tree / "rust/lib.rs"}:
        # A crate in a workspace may leave its licence to the folder above.
        folders = (folder for folder in source.parents if (folder / "Cargo.toml").exists())
        files = next(filter(None, map(_licence_files, folders)), [])
        if not files and not source.is_relative_to(rust):
            raise RuntimeError(f"No licence comes with {source}.")
        for file in files:
            texts[_read(file)].add(file.parent.name)
    return texts


def _licence_files(folder: Path) -> list[Path]:
    named = ("LICEN", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")
    return [path for path in folder.iterdir() if path.is_file() and path.name.upper().startswith(named)]


def _read(file: Path) -> str:
    text = file.read_text(encoding="utf-8")
    return (text[: text.index("*/") + 2] if file.suffix in (".c", ".h") else text).strip()
