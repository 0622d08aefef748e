"""Finds a secret in what a host sends back, however it was escaped, and puts a mask in its place.

Escapes are undone a layer at a time, and each layer is searched for plain bytes. No pattern is built from a
secret's escaped forms, so the time is linear whatever the secret and the reply are.
"""

import heapq
import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from html.entities import html5
from itertools import accumulate

from wearer.core.text import encode

MAX_LAYERS = 6
_CHUNK = 1 << 16
# One kind of escape applied again and again is undone at once: %252F, &amp;#47; and \\\/ are each one "/".
_ESCAPE = re.compile(
    rb"(%(?:25){0,8}[0-9A-Fa-f]{2}"
    rb"|&(?:amp;){0,8}(?:#(?:[xX]0*[0-9A-Fa-f]{1,6}|0*[0-9]{1,7})(?:;|%3[Bb])?|[A-Za-z0-9]{2,31};)"
    rb"|\\\\*+(?:(?:u005[Cc]){0,8}u[0-9A-Fa-f]{4}|[\"'/])?)"
)
_UP_TO_AN_ESCAPE = re.compile(rb"\\*+[^%&\\]*+")
_FOLDED = bytes(range(256)).lower().replace(b"+", b" ")

_Span = tuple[int, int]


class Mask:
    def __init__(self, secrets: Iterable[str], replacement: str) -> None:
        self._replacement = replacement.encode()
        self._forms: set[bytes] = set()
        self.add(secrets)

    def add(self, secrets: Iterable[str]) -> None:
        self._forms |= {form.translate(_FOLDED) for secret in secrets for form in _forms(secret) if form}

    def is_needed(self, data: bytes) -> bool:
        return any(self._echoes(data))

    def in_text(self, text: str) -> str:
        data = encode(text)
        masked = self.in_bytes(data)
        return text if masked is data else masked.decode(errors="replace")

    def in_bytes(self, data: bytes) -> bytes:
        """Every other byte stays as it is, so a file that is not text passes unchanged."""
        masked, done = bytearray(), 0
        for start, end, replacement in self._echoes(data):
            if start >= done:
                masked += data[done:start]
                masked += replacement
            done = max(done, end)
        return bytes(masked + data[done:]) if done else data

    def _echoes(self, data: bytes) -> Iterator[tuple[int, int, bytes]]:
        if not self._forms:
            return iter(())
        plain = ((start, end, self._replacement) for start, end in self._spans(data, MAX_LAYERS))
        return heapq.merge(plain, self._in_utf16(data, 0), self._in_utf16(data, 1)) if 0 in data else plain

    def _in_utf16(self, data: bytes, first: int) -> Iterator[tuple[int, int, bytes]]:
        """In either byte order, every second byte spells the text."""
        wide = self._replacement.decode().encode("utf-16-le")[:-1]
        for start, end in self._spans(data[first::2], MAX_LAYERS):
            yield first + 2 * start, first + 2 * end - 1, wide

    def _spans(self, data: bytes, layers: int) -> Iterator[_Span]:
        """In the order of their starts. They may overlap."""
        folded = data.translate(_FOLDED)
        found = [_occurrences(form, folded) for form in self._forms if form in folded]
        del folded
        if layers and len((layer := _Unescaped(data)).data) < len(data):
            found.append(map(layer.source_of, self._spans(layer.data, layers - 1)))
        return heapq.merge(*found)


def _occurrences(form: bytes, data: bytes) -> Iterator[_Span]:
    end = 0
    while (start := data.find(form, end)) >= 0:
        end = start + len(form)
        yield start, end


def _forms(secret: str) -> Iterator[bytes]:
    """A secret may itself hold what looks like an escape, so it is unescaped as its echoes are."""
    for text in {secret, secret.lower(), secret.upper()}:
        low_bytes = text.encode("utf-16-le", "surrogatepass")[::2]  # Latin-1 too
        for form in {encode(text), json.dumps(text)[1:-1].encode(), low_bytes}:
            for _ in range(MAX_LAYERS):
                yield form
                form = _Unescaped(form).data


class _Unescaped:
    """`source` less one layer of escapes. It goes by chunks, as a list of every escape would be huge."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._cuts = [0]
        while self._cuts[-1] < len(source):
            rest = _UP_TO_AN_ESCAPE.match(source, self._cuts[-1] + _CHUNK)
            assert rest
            self._cuts.append(rest.end())
        chunks = [b"".join(self._pieces(chunk)[1]) for chunk in range(len(self._cuts) - 1)]
        self._starts = list(accumulate(map(len, chunks), initial=0))
        self._offsets: dict[int, tuple[list[int], list[int]]] = {}
        self.data = b"".join(chunks)

    def _pieces(self, chunk: int) -> tuple[list[bytes], list[bytes]]:
        """Plain runs and escapes by turns: as they were, and as they are now."""
        before = _ESCAPE.split(self._source[self._cuts[chunk] : self._cuts[chunk + 1]])
        after, escapes = before.copy(), before[1::2]
        after[1::2] = map({escape: _meaning(escape) for escape in set(escapes)}.__getitem__, escapes)
        return before, after

    def source_of(self, span: _Span) -> _Span:
        return self._source_of_byte(span[0])[0], self._source_of_byte(span[1] - 1)[1]

    def _source_of_byte(self, at: int) -> _Span:
        chunk = bisect_right(self._starts, at) - 1
        if chunk not in self._offsets:
            self._offsets = {near: kept for near, kept in self._offsets.items() if near >= chunk - 2}
            before, after = self._pieces(chunk)
            self._offsets[chunk] = (
                list(accumulate(map(len, before), initial=self._cuts[chunk])),
                list(accumulate(map(len, after), initial=self._starts[chunk])),
            )
        old, new = self._offsets[chunk]
        piece = bisect_right(new, at) - 1
        if piece % 2 and old[piece + 1] - old[piece] != new[piece + 1] - new[piece]:
            return old[piece], old[piece + 1]
        start = old[piece] + at - new[piece]
        return start, start + 1


def _meaning(escape: bytes) -> bytes:
    """Backslashes and NULs mean nothing: JSON doubles the first at each depth, and UTF-16 adds the second."""
    if escape.startswith(b"%"):
        return bytes([int(escape[-2:], 16)]).strip(b"\0")
    if escape.startswith(b"\\"):
        rest = escape.lstrip(b"\\")
        return _character(int(rest[-4:], 16)) if rest.startswith(b"u") else rest
    if b"#" in escape:
        number = escape.lower().partition(b"#")[2].removesuffix(b";").removesuffix(b"%3b")
        return _character(int(number[1:], 16) if number.startswith(b"x") else int(number[-7:]))
    name = escape[1:].split(b";")[-2].decode() + ";"
    return html5.get(name, f"&{name}").encode()


def _character(code: int) -> bytes:
    return chr(code).encode(errors="surrogatepass") if 0 < code < 0x110000 else b""
