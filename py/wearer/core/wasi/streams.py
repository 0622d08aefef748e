"""fd_* on the three standard streams. They look like terminals, so C flushes each line."""

import struct

from wearer.core.wasi import errno
from wearer.core.wasi.process import STDIN, U32, Process, with_signatures

CHARACTER_DEVICE = 2
RIGHT_READ, RIGHT_SET_FLAGS, RIGHT_WRITE, RIGHT_FILESTAT, RIGHT_POLL = (1 << n for n in (1, 3, 6, 21, 27))
MAX_VECTORS = 1024
_PIECE = 1 << 20


def fd_write(process: Process, fd: int, vectors_at: int, count: int, written_at: int) -> int:
    stream = process.streams.get(fd, STDIN)
    if stream == STDIN:
        return errno.BADF
    if not 0 <= count <= MAX_VECTORS:
        return errno.INVAL
    memory, written = process.memory, 0
    for at, length in struct.iter_unpack("<II", memory.read(vectors_at, 8 * count)):
        memory.holding(at, length)
        # In pieces, so that the output budget stops a huge write before we have copied it.
        for offset in range(0, length, _PIECE):
            process.write(stream, memory.read(at + offset, min(_PIECE, length - offset)))
        written += length
    memory.write_int(written_at, written & U32)
    return errno.SUCCESS


def fd_read(process: Process, fd: int, vectors_at: int, count: int, read_at: int) -> int:
    if process.streams.get(fd) != STDIN:
        return errno.BADF
    memory, data = process.memory, b""
    if process.read:
        if not 0 <= count <= MAX_VECTORS:
            return errno.INVAL
        vectors = struct.iter_unpack("<II", memory.read(vectors_at, 8 * count))
        # A short read is allowed, so one vector is enough.
        at, length = next((vector for vector in vectors if vector[1]), (0, 0))
        memory.holding(at, length)
        memory.write(at, data := process.read(length))
    memory.write_int(read_at, len(data))
    return errno.SUCCESS


def fd_close(process: Process, fd: int) -> int:
    return errno.SUCCESS if process.streams.pop(fd, None) else errno.BADF


def fd_renumber(process: Process, fd: int, to: int) -> int:
    if fd not in process.streams or to not in process.streams:
        return errno.BADF
    process.streams[to] = process.streams.pop(fd)
    return errno.SUCCESS


def fd_fdstat_get(process: Process, fd: int, result_at: int) -> int:
    if not (stream := process.streams.get(fd)):
        return errno.BADF
    rights = RIGHT_SET_FLAGS | RIGHT_FILESTAT | RIGHT_POLL | (RIGHT_READ if stream == STDIN else RIGHT_WRITE)
    stat = struct.pack("<BxH4xQQ", CHARACTER_DEVICE, process.flags.get(stream, 0), rights, 0)
    process.memory.write(result_at, stat)
    return errno.SUCCESS


def fd_fdstat_set_flags(process: Process, fd: int, flags: int) -> int:
    if not (stream := process.streams.get(fd)):
        return errno.BADF
    if flags & ~0x1F:
        return errno.INVAL
    process.flags[stream] = flags
    return errno.SUCCESS


def fd_filestat_get(process: Process, fd: int, result_at: int) -> int:
    if fd not in process.streams:
        return errno.BADF
    process.memory.write(result_at, struct.pack("<16xB7xQ32x", CHARACTER_DEVICE, 1))
    return errno.SUCCESS


FUNCTIONS = with_signatures(
    fd_write=fd_write,
    fd_read=fd_read,
    fd_close=fd_close,
    fd_renumber=fd_renumber,
    fd_fdstat_get=fd_fdstat_get,
    fd_fdstat_set_flags=fd_fdstat_set_flags,
    fd_filestat_get=fd_filestat_get,
)
