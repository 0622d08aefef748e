"""Compile CPython and its libraries for WASI, and link them with our C code."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from scripts import toolchains

STACK_BYTES = 4 << 20
# Relative to a folder beside the sources, so that no path of the machine reaches the output.
TARGET = ("--target=wasm32-wasi", "--sysroot=../libc/usr")
ZLIB = "adler32 compress crc32 deflate infback inffast inflate inftrees trees uncompr zutil"
BZIP2 = "blocksort bzlib compress crctable decompress huffman randtable"
EXTRA_MODULES = """*static*
zlib zlibmodule.c -I../zlib
_bz2 _bz2module.c -I../bzip2
_lzma _lzmamodule.c -I../xz/src/liblzma/api
*disabled*
_lsprof _interpreters _interpqueues _interpchannels xxsubtype
"""
# The calls that sleep.c stands in front of.
WRAPPED = "clock_res_get clock_time_get fd_read fd_write poll_oneoff proc_exit random_get"
# A generator takes its seed when it is first used, so that importing `random` needs no entropy.
SEEDED_LATE = {
    "if (random_seed_urandom(self) < 0) {": "self->index = -1; if (0) {",
    "/* Random methods */": "static int random_seed_urandom(RandomObject *);",
    "if (self->index >= N) {": "if (self->index < 0) random_seed_urandom(self); if (self->index >= N) {",
    "state = PyTuple_New(N+1);": "if (self->index < 0) random_seed_urandom(self); state = PyTuple_New(N+1);",
}
BUNDLED = (
    "Modules/_decimal/libmpdec/libmpdec.a",
    "Modules/expat/libexpat.a",
    "Modules/_hacl/libHacl_Hash_SHA2.a",
)


def compile_upstream(tree: Path) -> None:
    """Build the static libraries. It takes minutes, so a tree that has them is left alone."""
    done = tree / "compiled"
    if not done.exists():
        _cpython(tree / "cpython-build")
        _plain_library(tree / "zlib", ZLIB)
        _plain_library(tree / "bzip2", BZIP2, "-DBZ_NO_STDIO")
        _xz(tree / "xz")
        done.touch()


def link(tree: Path, ours: Path) -> bytes:
    """Return the interpreter, with the C files in `ours` as its entry point and its system."""
    build = tree / "cpython-build"
    flags = ["-Os", "-DNDEBUG", "-Wall", "-Werror", "-I.", "-I../cpython/Include"]
    libraries = ["libpython3.13.a", *BUNDLED, "../zlib/lib.a", "../bzip2/lib.a"]
    libraries += ["../xz/src/liblzma/.libs/liblzma.a"]
    libraries += [f"-lwasi-emulated-{name}" for name in ("signal", "getpid", "process-clocks")]
    # With the stack first, overflowing it traps instead of overwriting data.
    linker = (
        f"-Wl,--stack-first,-z,stack-size={STACK_BYTES},--strip-all,--compress-relocations,--wrap=strerror"
    )
    sources = [str(path) for path in sorted(ours.glob("*.c"))]
    # Compiled and linked apart: given -Os, clang also runs any wasm-opt that it finds.
    _run(build, *_cc(), *flags, "-c", *sources)
    objects = [f"{Path(source).stem}.o" for source in sources]
    objects.append(_random_module(build, flags))
    stepping = ["-nostartfiles", "-Wl,--export=__stack_pointer"]
    stepping += [f"-Wl,--wrap=__wasi_{name}" for name in WRAPPED.split()]
    _run(build, *_cc(), *objects, *libraries, linker, *stepping, "-o", "hermit.wasm")
    return (build / "hermit.wasm").read_bytes()


def _random_module(build: Path, flags: Sequence[str]) -> str:
    """An object file, which the linker takes in place of CPython's own."""
    text = (build / "../cpython/Modules/_randommodule.c").read_text(encoding="utf-8")
    for old, new in SEEDED_LATE.items():
        before, after = text.split(old)
        text = before + new + after
    (build / "seeded_late.c").write_text(text, encoding="utf-8")
    internal = ["-I../cpython/Modules", "-I../cpython/Include/internal", "-DPy_BUILD_CORE_BUILTIN"]
    _run(build, *_cc(), *flags, *internal, "-c", "seeded_late.c")
    return "seeded_late.o"


def _cpython(build: Path) -> None:
    build.mkdir(exist_ok=True)
    # The parser's own limit for WASI is deeper than stock wasmtime's stack.
    parser = build.parent / "cpython/Parser/parser.c"
    parser.write_bytes(parser.read_bytes().replace(b"define MAXSTACK 4000", b"define MAXSTACK 1500"))
    _run(
        build,
        "../cpython/configure",
        *_cross(),
        f"--with-build-python={toolchains.guest_python()}",
        "--disable-test-modules",
        "--disable-ipv6",
        "--without-doc-strings",
        "--without-system-libmpdec",
        "--prefix=/",
        "OPT=-DNDEBUG -Os",
        "PKG_CONFIG=false",
        site="../cpython/Tools/wasm/config.site-wasm32-wasi",
    )
    (build / "Modules/Setup.local").write_text(EXTRA_MODULES, encoding="utf-8")
    _run(build, "make", "Makefile")
    _run(build, "make", f"-j{os.cpu_count()}", "libpython3.13.a", *BUNDLED)


def _plain_library(folder: Path, names: str, *flags: str) -> None:
    _run(folder, *_cc(), "-Os", *flags, "-c", *(f"{name}.c" for name in names.split()))
    _run(folder, "llvm-ar-19", "rcsD", "lib.a", *(f"{name}.o" for name in names.split()))


def _xz(folder: Path) -> None:
    without = ("shared", "threads", "nls", "xz", "xzdec", "lzmadec", "lzmainfo", "scripts", "doc")
    sysroot = f"CC={' '.join(_cc()[:2])} --sysroot={folder.parent / 'libc/usr'}"
    options = [*_cross(), sysroot, "CFLAGS=-Os", "--enable-small", *(f"--disable-{name}" for name in without)]
    _run(folder, "./configure", *options)
    _run(folder, "make", f"-j{os.cpu_count()}", "-C", "src/liblzma")


def _cc() -> Sequence[str]:
    return [toolchains.runtime_clang().name, *TARGET]


def _cross() -> list[str]:
    tools = [f"CC={' '.join(_cc())}", "AR=llvm-ar-19", "RANLIB=llvm-ranlib-19"]
    return ["--host=wasm32-unknown-wasi", "--build=x86_64-pc-linux-gnu", *tools]


def _run(folder: Path, *command: str, site: str = "/dev/null") -> None:
    # Nothing of the caller's environment, such as CFLAGS, may change the output.
    fixed = {"SOURCE_DATE_EPOCH": "0", "PYTHONHASHSEED": "0", "LC_ALL": "C", "TZ": "UTC", "CONFIG_SITE": site}
    env = {"PATH": os.environ["PATH"], **fixed}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed in {folder}:\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
