"""args_*, environ_* and proc_*."""

from wearer.core.wasi import errno
from wearer.core.wasi.process import U32, Exit, Process, with_signatures


def args_sizes_get(process: Process, count_at: int, size_at: int) -> int:
    process.memory.write_int(count_at, len(process.argv))
    process.memory.write_int(size_at, sum(len(arg) + 1 for arg in process.argv))
    return errno.SUCCESS


def args_get(process: Process, pointers_at: int, text_at: int) -> int:
    process.memory.write(text_at, b"".join(arg + b"\0" for arg in process.argv))
    pointers, at = bytearray(), text_at & U32
    for arg in process.argv:
        pointers += at.to_bytes(4, "little")
        at += len(arg) + 1
    process.memory.write(pointers_at, bytes(pointers))
    return errno.SUCCESS


def environ_sizes_get(process: Process, count_at: int, size_at: int) -> int:
    process.memory.write_int(count_at, 0)
    process.memory.write_int(size_at, 0)
    return errno.SUCCESS


def proc_exit(process: Process, code: int) -> int:
    raise Exit(code & U32)


FUNCTIONS = with_signatures(
    args_sizes_get=args_sizes_get,
    args_get=args_get,
    environ_sizes_get=environ_sizes_get,
    environ_get=lambda *_: errno.SUCCESS,
    proc_exit=proc_exit,
    proc_raise=lambda *_: errno.NOSYS,
    sched_yield=lambda *_: errno.SUCCESS,
)
