"""The prose in a hermit's data section, its own first.

This shows what an author wrote down. It cannot show text that a hermit decodes or assembles as it runs.
"""

import re
from binascii import b2a_base64
from collections.abc import Iterator
from hashlib import blake2s
from typing import NamedTuple

from wearer.core.shells.doctrine import known
from wearer.core.shells.doctrine.image import image
from wearer.core.shells.doctrine.strings import SHORTEST, utf8_strings, utf16_strings

MAX_PASSAGES = 20_000  # of each kind; any more are joined into the last
MAX_JUDGED = 12_000_000  # characters
MAX_RANKED = 3000
LONG = 48  # bytes; from here on, a fingerprint is too wide to forge by trying suffixes
SHORT_PRINT, LONG_PRINT = 4, 10

KNOWN = frozenset(
    re.findall("." * SHORT_PRINT, known.SHORT) + re.findall("." * LONG_PRINT, known.LONG),
)
WORD = re.compile(r"[A-Za-z][a-z]{2}|[A-Z]{4}|[^\0-\x7f]{3}|(?:[A-Za-z] ){8}")
GO_TYPE = r"(?:u?int\d*|uintptr|string|bool|error|float\d+|func|chan|struct|interface)\b"
# Four words in a row, however they are joined; a script without spaces; or an address.
PROSE = re.compile(
    rf"(?<![^\W_])(?:(?!{GO_TYPE})[^\W\d_]{{2,20}}+[,.:;!?]?\s++(?:[aI] )?){{3}}[^\W\d_]{{2}}"
    r"|[-_+](?:[A-Za-z]{2,20}+[-_+]){6}|[\u0900-\u1cff\u3000-\ud7ff\U000e0000-\U000e007f]{6}|https?://"
)
PATH = re.compile(r"[\w./-]{1,150}\.rs\Z")
ADDRESSES_A_MODEL = re.compile(
    r"\b(?:your?|reply|respond|answer|task|tools?|never|always|please|instructions?|ignore|user|assistant)\b",
    re.I,
)
SENTENCE_END = re.compile(r"[.?!:](?:\s|\Z)|[。？！]")
ERROR_MESSAGE = re.compile(r"[a-z][\w./]*: ")


class Passage(NamedTuple):
    text: str
    runtime: bool  # the toolchain's: a library's message, a symbol, a path, a table that resembles text


def passages(module: bytes) -> list[Passage]:
    """Every distinct string: the hermit's own, likeliest prompt first, and then the toolchain's."""
    own: dict[str, None] = {}
    runtime: dict[str, None] = {}
    judged = 0
    for text, constant in dict.fromkeys(texts(module)):
        judged += min(len(text), 1000)
        if judged > MAX_JUDGED:
            own[text] = None  # whatever there is no time to judge stays in view
        elif len(text.strip()) > (0 if constant else 40) or WORD.search(text):
            (runtime if _is_runtime(text, constant) else own)[text] = None
    ranked = sorted(own, key=len, reverse=True)
    ranked[:MAX_RANKED] = sorted(ranked[:MAX_RANKED], key=_promptness, reverse=True)
    return _listed(ranked, False) + _listed([text for text in runtime if text not in own], True)


def texts(module: bytes) -> Iterator[tuple[str, bool]]:
    """Strings in memory order, each with whether it is a constant and not a symbol or chance."""
    memory = image(module)
    go = b"\0runtime.goexit\0" in memory
    crumbs = bytearray()
    for raw, pointed_to in utf8_strings(module, memory, go):
        # Tiny strings stay together, or false boundaries could grind a sentence to nothing.
        if pointed_to and len(raw) < SHORTEST:
            crumbs += raw
            if len(crumbs) < 200:
                continue
            raw = b""
        if crumbs:
            yield crumbs.decode(errors="replace"), False
            crumbs.clear()
        text = raw.decode(errors="replace")
        yield text, pointed_to or (not go and bool(WORD.search(text)))
    yield crumbs.decode(errors="replace"), False
    yield from ((text, not go) for text in utf16_strings(memory) if text.strip())


def fingerprint(text: str) -> str:
    raw = text.encode()
    return b2a_base64(blake2s(raw).digest())[: LONG_PRINT if len(raw) >= LONG else SHORT_PRINT].decode()


def is_symbol(text: str) -> bool:
    return len(text) < 1000 and not PROSE.search(text)


def _is_runtime(text: str, constant: bool) -> bool:
    """Looking like the runtime's is never enough for a sentence: it must be one, to the letter."""
    if (not constant or PATH.match(text)) and is_symbol(text):
        return True
    return (len(text) < 10 and not WORD.search(text)) or fingerprint(text) in KNOWN


def _promptness(text: str) -> float:
    sample = text.strip()[:2000].replace("\t", "|")  # tabs make a table, such as Go's build settings
    words = sample.count(" ") + 1 + (len(sample.encode()) - len(sample)) / 4
    if not PROSE.search(sample):
        return min(words, 3) + min(len(sample), 99) / 100
    cues = min(len(ADDRESSES_A_MODEL.findall(sample)), 8) + min(len(SENTENCE_END.findall(sample)), 4) / 2
    return 4 + words * (1 + cues) / (4 if ERROR_MESSAGE.match(sample) and not cues else 1)


def _listed(found: list[str], runtime: bool) -> list[Passage]:
    if len(found) > MAX_PASSAGES:
        found[MAX_PASSAGES - 1 :] = ["\n".join(found[MAX_PASSAGES - 1 :])]
    return [Passage(text, runtime) for text in found]
