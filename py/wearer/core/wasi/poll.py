"""poll_oneoff, which is how every language sleeps."""

import struct

from wearer.core.wasi import errno
from wearer.core.wasi.clocks import CLOCKS
from wearer.core.wasi.process import STDIN, Process, with_signatures

CLOCK, FD_READ, FD_WRITE = range(3)
ABSOLUTE = 1
HANGUP = 1
MAX_SUBSCRIPTIONS = 4096
_SUBSCRIPTION = struct.Struct("<QB7xI4xQ8xH6x")  # userdata, type, clock or fd, timeout, flags
_EVENT = struct.Struct("<QHB5xQH6x")  # userdata, errno, type, bytes, flags


def poll_oneoff(process: Process, subscriptions_at: int, events_at: int, count: int, count_at: int) -> int:
    if not 0 < count <= MAX_SUBSCRIPTIONS:
        return errno.INVAL
    due: list[tuple[int, bytes]] = []  # nanoseconds from now, and the event
    subscriptions = process.memory.read(subscriptions_at, count * _SUBSCRIPTION.size)
    for userdata, kind, target, timeout, flags in _SUBSCRIPTION.iter_unpack(subscriptions):
        delay, error, state = 0, errno.SUCCESS, 0
        if kind == CLOCK and target in CLOCKS:
            delay = max(0, timeout - process.clock.now(target)) if flags & ABSOLUTE else timeout
        elif kind == CLOCK:
            error = errno.INVAL
        elif kind in (FD_READ, FD_WRITE):
            stream = process.streams.get(target)
            if stream is None or (stream == STDIN) != (kind == FD_READ):
                error = errno.BADF
            elif kind == FD_READ and not process.read:
                state = HANGUP
        else:
            return errno.INVAL
        due.append((delay, _EVENT.pack(userdata, error, kind, 0, state)))

    soonest = min(delay for delay, _ in due)
    if soonest:
        process.wait(soonest)
        process.clock.elapsed_ns += soonest
    events = [event for delay, event in due if delay == soonest]
    process.memory.write(events_at, b"".join(events))
    process.memory.write_int(count_at, len(events))
    return errno.SUCCESS


FUNCTIONS = with_signatures(poll_oneoff=poll_oneoff)
