"""Finds the text in a module's memory, and where one string ends and the next begins."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice, pairwise

from wearer.core.shells.doctrine.image import leb
from wearer.core.shells.wasm import CODE, sections

Span = tuple[int, int]

SHORTEST = 4
MAX_MATCHES = 300_000  # for each kind of search

ASCII = rb"[\t\n\r\x1b -~]"
WIDE = rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
RUN = re.compile(rb"(?=[\t\n\r\x1b -~\x80-\xf4]{%d})(?:%b+|%b)++" % (SHORTEST, ASCII, WIDE))
UNPRINTABLE = bytes(byte for byte in range(32) if byte not in b"\t\n\r")
UTF16_RUN = re.compile(rb"%b\0(?:%b\0){5}(?:%b\0|[\xa0-\xff]\0|[\x10-\x26]\x20)*+" % (ASCII, ASCII, ASCII))
# AssemblyScript's object header: block size, two words for the collector, class id, length.
OBJECT = re.compile(rb"\x02\0\0\0(?<=(....)\0{8}\x02\0\0\0)(....)", re.S)

ADDRESS, LENGTH = rb"([\x80-\xff]{1,4}[\0-\x3f])", rb"([\x80-\xff]{0,3}[\0-\x3f])"
# An address, then perhaps the next constant to be stored or kept in a local.
GO_CONSTANT = re.compile(
    rb"\x42([\x80-\xff]{2,3}[\0-\x3f])(?=[\x21\x37].{1,14}?\x42%b[\x21\x37]|)" % LENGTH, re.S
)
LLVM_CONSTANT = re.compile(rb"\x41%b(?=.{0,8}?\x41%b|)" % (ADDRESS, LENGTH), re.S)


def utf8_strings(module: bytes, memory: bytes, go: bool) -> Iterator[tuple[bytes, bool]]:
    """Every string, and whether it lies among those that the program points to."""
    runs = [match.span() for match in islice(RUN.finditer(memory), MAX_MATCHES)]
    in_text = bytearray(len(memory))
    for start, end in runs:
        in_text[start:end] = b"\1" * (end - start)
    references = {*_in_code(module, in_text, go), *islice(_in_data(memory, in_text, go), MAX_MATCHES)}
    ordered = sorted((a, b) for a, b in references if not 0x80 <= memory[a] < 0xC0)
    rust = b"library/core/" in memory or b"/rustc/" in memory
    for start, end in runs:
        inside = ordered[bisect_left(ordered, (start, 0)) : bisect_left(ordered, (end, 0))]
        cuts = _cuts(start, end, inside, go, rust)
        if cuts:
            yield from ((memory[a:b], True) for a, b in pairwise(cuts))
        else:
            yield from ((part, False) for part in _field_and_tag(memory[start:end]))
    if len(runs) == MAX_MATCHES:
        yield memory[runs[-1][1] :].translate(None, UNPRINTABLE), True


def _in_code(module: bytes, in_text: bytearray, go: bool) -> Iterator[Span]:
    """Addresses of text, each with its likely end, or with itself where no length is near."""
    pattern = GO_CONSTANT if go else LLVM_CONSTANT
    found = (m for s in sections(module) if s.id == CODE for m in pattern.finditer(module, s.body, s.end))
    for address, length in {match.groups(b"") for match in islice(found, 3 * MAX_MATCHES)}:
        if (start := leb(address)) < len(in_text) and in_text[start]:
            yield start, start + leb(length)


def _in_data(memory: bytes, in_text: bytearray, go: bool) -> Iterator[Span]:
    """String headers: an address and a length, side by side."""
    size = len(memory)
    whole = memoryview(memory)[: size & ~7]
    for start, length in pairwise(whole.cast("Q") if go else whole.cast("I")):
        if length and start < size and in_text[start]:
            yield start, start + length


def _cuts(start: int, end: int, references: list[Span], go: bool, rust: bool) -> list[int]:
    """Where to divide a run of text. Any number can pass for an address, so each needs support."""
    if not references:
        return []
    anchors = {a for a, _ in references} | {end}
    # The longest claim on an address wins, best of all one that ends where another string starts.
    # It shields its text from numbers that point into it.
    claims = {a: b for a, b in references if a < b <= end and (go or rust)}
    claims |= {a: b for a, b in references if a < b <= end and b in anchors}
    if not rust and (not claims or (not go and set(claims.values()) == {end})):
        return []  # a symbol, or a C string, whose tail the linker may share with another
    cuts = [start]
    for at in sorted(anchors):
        if at >= cuts[-1]:
            cuts += [at, claims.get(at, at)]
    cuts = sorted(set(cuts))
    return _by_length(cuts) if go else cuts


def _by_length(cuts: list[int]) -> list[int]:
    """Go sorts strings by length, so whatever lies between two of one length is more of that length."""
    more = set(cuts)
    for a, b, c, d in zip(cuts, cuts[1:], cuts[2:], cuts[3:], strict=False):
        if b - a == d - c >= SHORTEST and (c - b) % (b - a) == 0 and c - b <= 16 * (b - a):
            more.update(range(b, c, b - a))
    for a, b, c, d, e in zip(cuts, cuts[1:], cuts[2:], cuts[3:], cuts[4:], strict=False):
        if b - a == d - b == e - d and c - b != d - c:
            more.discard(c)  # a short string, which the code copies in two loads
    return sorted(more)


def _field_and_tag(run: bytes) -> list[bytes]:
    """A Go struct tag, which may describe a tool, follows its field's name and a byte of length."""
    if run.endswith(b'"') and len(run) < 200:
        for at, byte in enumerate(run):
            if byte == len(run) - at - 1:
                return [run[:at], run[at + 1 :]]
    return [run]


def utf16_strings(memory: bytes) -> Iterator[str]:
    """AssemblyScript's strings in any script, and other UTF-16 if it is Latin."""
    rest, at = [], 0
    for header in islice(OBJECT.finditer(memory), MAX_MATCHES):
        block, length = (int.from_bytes(word, "little") for word in header.groups())
        if header.start() >= at and 16 <= block - length < 48 and header.end() + length <= len(memory):
            rest.append(memory[at : header.end()])
            at = header.end() + length
            yield memory[header.end() : at].decode("utf-16-le", "replace")
    others = b"".join([*rest, memory[at:]])
    for count, match in enumerate(UTF16_RUN.finditer(others)):
        if count == MAX_MATCHES:
            yield others[match.start() :].translate(None, UNPRINTABLE).decode(errors="ignore")
            return
        yield match[0].decode("utf-16-le")
