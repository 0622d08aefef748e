"""Compile CPython and its libraries for WASI, and link them with our C code."""

import os
from collections.abc import Sequence
from pathlib import Path

from scripts import toolchains
from scripts.runtime.compiler import cc, run

STACK_BYTES = 4 << 20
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


def link(tree: Path, sources: Sequence[Path], more: Sequence[str] = ()) -> bytes:
    """Return an interpreter, with our C files as its entry point and system, and `more` for the linker."""
    build = tree / "cpython-build"
    flags = ["-Os", "-DNDEBUG", "-Wall", "-Werror", "-I.", "-I../cpython/Include"]
    libraries = ["libpython3.13.a", *BUNDLED, "../zlib/lib.a", "../bzip2/lib.a"]
    libraries += ["../xz/src/liblzma/.libs/liblzma.a", *more]
    libraries += [f"-lwasi-emulated-{name}" for name in ("signal", "getpid", "process-clocks")]
    # With the stack first, overflowing it traps instead of overwriting data.
    linker = (
        f"-Wl,--stack-first,-z,stack-size={STACK_BYTES},--strip-all,--compress-relocations,--wrap=strerror"
    )
    # Compiled and linked apart: given -Os, clang also runs any wasm-opt that it finds.
    run(build, *cc(), *flags, "-c", *map(str, sources))
    objects = [f"{source.stem}.o" for source in sources]
    stepping = ["-nostartfiles", "-Wl,--export=__stack_pointer"]
    stepping += [f"-Wl,--wrap=__wasi_{name}" for name in WRAPPED.split()]
    run(build, *cc(), *objects, *libraries, linker, *stepping, "-o", "hermit.wasm")
    return (build / "hermit.wasm").read_bytes()


def _cpython(build: Path) -> None:
    build.mkdir(exist_ok=True)
    run(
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
    run(build, "make", "Makefile")
    run(build, "make", f"-j{os.cpu_count()}", "libpython3.13.a", *BUNDLED)


def _plain_library(folder: Path, names: str, *flags: str) -> None:
    run(folder, *cc(), "-Os", *flags, "-c", *(f"{name}.c" for name in names.split()))
    run(folder, "llvm-ar-19", "rcsD", "lib.a", *(f"{name}.o" for name in names.split()))


def _xz(folder: Path) -> None:
    without = ("shared", "threads", "nls", "xz", "xzdec", "lzmadec", "lzmainfo", "scripts", "doc")
    sysroot = f"CC={' '.join(cc()[:2])} --sysroot={folder.parent / 'libc/usr'}"
    options = [*_cross(), sysroot, "CFLAGS=-Os", "--enable-small", *(f"--disable-{name}" for name in without)]
    run(folder, "./configure", *options)
    run(folder, "make", f"-j{os.cpu_count()}", "-C", "src/liblzma")


def _cross() -> list[str]:
    tools = [f"CC={' '.join(cc())}", "AR=llvm-ar-19", "RANLIB=llvm-ranlib-19"]
    return ["--host=wasm32-unknown-wasi", "--build=x86_64-pc-linux-gnu", *tools]
