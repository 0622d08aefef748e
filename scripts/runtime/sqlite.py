"""Compile SQLite, and CPython's module for it, for WASI."""

from pathlib import Path

from scripts.runtime.compiler import cc, run

LIBRARY = "sqlite/lib.a"
# With one process there is nothing to lock out, so a database in /tmp takes no locks.
OPTIONS = """OS_UNIX DEFAULT_UNIX_VFS="unix-none" TEMP_STORE=3 MAX_MMAP_SIZE=0 DEFAULT_MEMSTATUS=0
ENABLE_FTS5 ENABLE_MATH_FUNCTIONS OMIT_DEPRECATED"""
EMULATED = "MMAN GETPID SIGNAL PROCESS_CLOCKS"


def compile_sqlite(tree: Path) -> None:
    folder = tree / "sqlite"
    if (tree / LIBRARY).exists():
        return
    run(folder, "make", "-f", "Makefile.linux-gcc", "TOP=.", "sqlite3.c")
    flags = ["-Os", "-DNDEBUG", *(f"-D_WASI_EMULATED_{name}" for name in EMULATED.split())]
    run(folder, *cc(), *flags, *(f"-DSQLITE_{option}" for option in OPTIONS.split()), "-c", "sqlite3.c")
    module = sorted(f"../{path.relative_to(tree)}" for path in tree.glob("cpython/Modules/_sqlite/*.c"))
    flags += ["-I.", "-I../cpython-build", "-I../cpython/Include", "-I../cpython/Include/internal"]
    run(folder, *cc(), *flags, "-DPy_BUILD_CORE_BUILTIN", "-DPY_SQLITE_HAVE_SERIALIZE", "-c", *module)
    run(folder, "llvm-ar-19", "rcsD", "lib.a", "sqlite3.o", *(f"{Path(name).stem}.o" for name in module))
