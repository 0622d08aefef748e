"""The state that WASI calls share. Nothing in it depends on the real time or place."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

from wearer.core.ports import Memory
from wearer.core.shells.signatures import WASI_SIGNATURES
from wearer.errors import Code, Failed

U32 = 0xFFFF_FFFF
STDIN, STDOUT, STDERR = "stdin", "stdout", "stderr"
TICK_NS = 10_000
# Go takes a monotonic reading of zero for a broken clock.
MONOTONIC_START_NS = 1_000_000_000

Functions = dict[str, tuple[str, Callable[..., int]]]


def with_signatures(**calls: Callable[..., int]) -> Functions:
    return {name: (WASI_SIGNATURES[name], call) for name, call in calls.items()}


class Exit(Exception):
    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code


class CheckedMemory:
    """Takes pointers as they arrive (signed) and ends the run on one that points outside."""

    def __init__(self) -> None:
        self._memory: Memory | None = None
        self._known_size = -1

    def bind(self, memory: Memory) -> None:
        self._memory = memory

    def size(self) -> int:
        return self._memory.size() if self._memory else 0

    def read(self, at: int, length: int) -> bytes:
        return self.holding(at, length).read(at & U32, length)

    def write(self, at: int, data: bytes) -> None:
        self.holding(at, len(data)).write(at & U32, data)

    def write_int(self, at: int, value: int, size: int = 4) -> None:
        self.write(at, value.to_bytes(size, "little"))

    def holding(self, at: int, length: int) -> Memory:
        end = (at & U32) + length
        if end > self._known_size:  # memory never shrinks, so its size is asked for only now
            self._known_size = self.size()
        if self._memory is None or end > self._known_size:
            raise Failed(
                Code.BAD_POINTER,
                f"The hermit pointed outside its memory ({length:,} bytes at {at & U32:,}). "
                "This is a fault in the hermit: tell its publisher.",
            )
        return self._memory


class Clock:
    """Moves by a tick for each reading, by each sleep, and by each exchange's recorded duration."""

    def __init__(self, started_ms: int) -> None:
        self._epoch_ns = started_ms * 1_000_000
        self.elapsed_ns = 0

    def now(self, clock_id: int) -> int:
        return self.elapsed_ns + (self._epoch_ns if clock_id == 0 else MONOTONIC_START_NS)


class Entropy:
    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._draws = 0

    def draw(self, length: int) -> bytes:
        self._draws += 1
        return hashlib.shake_256(self._seed + self._draws.to_bytes(8, "little")).digest(length)


@dataclass
class Process:
    argv: list[bytes]
    clock: Clock
    entropy: Entropy
    write: Callable[[str, bytes], None]
    wait: Callable[[int], None]  # called with the length of each sleep, in nanoseconds
    read: Callable[[int], bytes] | None = None  # gives up to that many bytes of stdin, which is else empty
    memory: CheckedMemory = field(default_factory=CheckedMemory)
    streams: dict[int, str] = field(default_factory=lambda: {0: STDIN, 1: STDOUT, 2: STDERR})
    flags: dict[str, int] = field(default_factory=dict)
