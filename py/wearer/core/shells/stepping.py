"""Proves from a shell's code that its run can be cut into steps, and taken up from its memory alone.

A name proves nothing, as any shell can export it. The engine has validated whatever is read here.
"""

import re
from functools import lru_cache

from wearer.core.shells import wasm
from wearer.core.shells.layout import Layout
from wearer.core.shells.wasm import Reader, encode_unsigned

STEP, STACK_POINTER = "hermit_step", "__stack_pointer"

_NUMBER = rb"[\x80-\xff]*+[\x00-\x7f]"
_NUMERIC_TYPE = rb"[\x7c-\x7f]"
# The instructions that change nothing but locals, memory 0 and global 0. The commonest come first.
_PLAIN = re.compile(
    b"(?:%b)*+"
    % b"|".join(
        [
            rb"[\x0c\x0d\x10\x20-\x23\x41\x42]" + _NUMBER,  # branches, call, locals, global.get, integers
            rb"[\x00\x01\x05\x0b\x0f\x1a\x1b\x45-\xc4]",  # all that has no operand
            rb"[\x28-\x3e][\x00-\x03]" + _NUMBER,  # loads and stores
            rb"[\x02-\x04](?:[\x00-\x40]|%b)" % _NUMERIC_TYPE,  # block, loop, if
            rb"[\x24\x3f\x40]\x00",  # global.set, memory.size, memory.grow
            rb"\x11" + _NUMBER * 2,  # call_indirect
            rb"\x43.{4}|\x44.{8}",  # floats
            rb"\xfc(?:[\x00-\x07]|\x0a\x00\x00|\x0b\x00)",  # saturating truncation, memory.copy, memory.fill
        ]
    ),
    re.DOTALL,
)
_LOCALS = re.compile(_NUMBER + _NUMERIC_TYPE)
_BRANCH_TABLE = 0x0E
_MUTABLE_I32 = b"\x7f\x01"


def takes_steps(module: bytes, layout: Layout) -> bool:
    """Whether `_start` is exactly `while (hermit_step());`, so that a host may do that in its place."""
    if (layout.exports.get(STEP), layout.exports.get(STACK_POINTER)) != ("function", "global"):
        return False
    found = _readers(module)
    if wasm.START in found or len(layout.sized[wasm.MEMORY][1]) != 1 or layout.indexes[STACK_POINTER] != 0:
        return False
    found[wasm.GLOBAL].unsigned()
    if found[wasm.GLOBAL].take(2) != _MUTABLE_I32:
        return False
    code = found[wasm.CODE]
    code.unsigned()
    for _ in range(layout.indexes["_start"] - len(layout.imports)):
        code.skip(code.unsigned())
    # No locals; loop; call; br_if 0; end; end.
    return code.take(code.unsigned()) == b"\0\x03\x40\x10%b\x0d\0\x0b\x0b" % encode_unsigned(
        layout.indexes[STEP]
    )


def hides_no_state(module: bytes) -> bool:
    """Whether the memory and the stack pointer are all that a shell which takes steps can change."""
    code = _readers(module)[wasm.CODE]
    return _is_plain(module[code.at : code.end])


@lru_cache(maxsize=2)  # Python hermits share their code
def _is_plain(section: bytes) -> bool:
    reader = Reader(section)
    for _ in range(reader.unsigned()):
        size = reader.unsigned()
        if not _is_plain_function(Reader(section, reader.skip(size), reader.at)):
            return False
    return True


def _is_plain_function(body: Reader) -> bool:
    for _ in range(body.unsigned()):
        if not (declared := _LOCALS.match(body.data, body.at, body.end)):
            return False
        body.at = declared.end()
    while (plain := _PLAIN.match(body.data, body.at, body.end)) and plain.end() < body.end:
        body.at = plain.end()
        if body.byte() != _BRANCH_TABLE:
            return False
        body.skip_numbers(body.unsigned() + 1)
    return True


def _readers(module: bytes) -> dict[int, Reader]:
    return {each.id: Reader(module, each.body, each.end) for each in wasm.sections(module)}
