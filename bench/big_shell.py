"""A 50 MB shell, shaped like a big Go program: 30 MB of code, and 20 MB of data in many segments."""

import random

from wearer.core.shells.wasm import encode_unsigned as number

FUNCTIONS, SEGMENTS = 30_000, 50_000


def _sized(body: bytes) -> bytes:
    return number(len(body)) + body


def _section(kind: int, entries: list[bytes]) -> bytes:
    return bytes([kind]) + _sized(number(len(entries)) + b"".join(entries))


def big_shell(seed: int) -> bytes:
    """Its `_start` makes one infer call. Each seed gives other bytes, which no cache has seen."""
    noise = random.Random(seed)
    start = _sized(b"\0\x41\0\x41\x08\x10\0\x1a\x0b")  # drop(infer(0, 8))
    filler = _sized(b"\0\x41\0" + b"\x41\x07\x6a" * 345 + b"\x1a\x0b")  # drop(0 + 7 + 7 + …)
    offsets = (number((1 << 21) + n * 420) for n in range(SEGMENTS))
    return b"\0asm\1\0\0\0" + b"".join(
        [
            _section(1, [b"\x60\x02\x7f\x7f\x01\x7f", b"\x60\0\0"]),
            _section(2, [_sized(b"env") + _sized(b"infer") + b"\0\0"]),
            _section(3, [b"\1"] * (FUNCTIONS + 1)),
            _section(5, [b"\0" + number(400)]),
            _section(7, [_sized(b"memory") + b"\2\0", _sized(b"_start") + b"\0" + number(FUNCTIONS + 1)]),
            _section(10, [*[filler] * FUNCTIONS, start]),
            _section(11, [b"\0\x41" + at + b"\x0b" + _sized(noise.randbytes(410)) for at in offsets]),
        ]
    )
