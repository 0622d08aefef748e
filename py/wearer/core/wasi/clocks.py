"""clock_* and random_get: the two things that would otherwise differ between replays."""

from wearer.core.wasi import errno
from wearer.core.wasi.process import TICK_NS, U32, Process, with_signatures

CLOCKS = range(4)  # realtime, monotonic, and process and thread time
U64 = 2**64 - 1
_DRAW = 1 << 20


def clock_res_get(process: Process, clock_id: int, result_at: int) -> int:
    if clock_id not in CLOCKS:
        return errno.INVAL
    process.memory.write_int(result_at, TICK_NS, 8)
    return errno.SUCCESS


def clock_time_get(process: Process, clock_id: int, precision: int, result_at: int) -> int:
    if clock_id not in CLOCKS:
        return errno.INVAL
    process.clock.elapsed_ns += TICK_NS
    process.memory.write_int(result_at, process.clock.now(clock_id) & U64, 8)
    return errno.SUCCESS


def random_get(process: Process, at: int, length: int) -> int:
    length &= U32
    process.memory.holding(at, length)
    for offset in range(0, length, _DRAW):
        process.memory.write(at + offset, process.entropy.draw(min(_DRAW, length - offset)))
    return errno.SUCCESS


FUNCTIONS = with_signatures(
    clock_res_get=clock_res_get,
    clock_time_get=clock_time_get,
    random_get=random_get,
)
