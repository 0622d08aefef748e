"""A packed file as numbered lines, in which nothing can be out of sight or look like something else."""

import re
import unicodedata
from collections.abc import Iterator

from wearer.core.shapes.sources import SourceFile

LONGEST_ROW = 2000
LONG_LINE = 400
MOST_BLANK_LINES = 5
MOST_PIECES = 1_000_000

# Python calls these printable, and fonts draw nothing for them.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc"
    r"\U0001d159\U000e0100-\U000e01ef]"
)
_CONTROLS = bytes([*range(9), *range(10, 32), 127])
_UNUSUAL = re.compile(r"[^\t\n -~]+")
_NOT_UTF8 = re.compile(r"[\udc80-\udcff]+")
_LINE_END = re.compile(r"\r\n|\n|(?<=\r)(?!\n)")  # a bare CR stays, to be spelled out
_PADDING = re.compile(r"[ \t]{8,}")
_WIDEST_PADDING = 64
_WORD = re.compile(r"[A-Za-z\u0370-\u052f]{2,}")
_LOOKALIKE = re.compile(r"[\u0370-\u052f]")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff]")
_COOKIE = re.compile(rb"[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
_PLAIN_CODINGS = {"utf-8", "utf8", "utf-8-sig", "ascii", "us-ascii"}

HIDDEN = (
    "It has characters that would not show, or would move other text. Each is spelled out, as in ‹U+202E›."
)
NOT_TEXT = "It is not all UTF-8 text. Its other bytes are spelled out, as in ‹bytes FF FE›."
MIXED = "A word in it mixes Latin letters with Greek or Cyrillic, which can look alike and are spelled out."
REORDERED = "It has right-to-left text, which a terminal may draw in another order than Python reads it."
PADDED = (
    "It has long runs of spaces or empty lines. They are counted here, so that what follows stays in view."
)
LONG = "It has very long lines. Read each to its end."


class NoRoom(Exception):
    pass


class Room:
    """For lines, and for places that are spelled out. Each costs far more time and memory than its bytes."""

    def __init__(self) -> None:
        self._left = MOST_PIECES

    def take(self, pieces: int) -> None:
        if pieces > self._left:
            raise NoRoom
        self._left -= pieces


def legible(path: str, content: bytes, room: Room) -> list[SourceFile]:
    """The file, and after it each other text that a coding declaration can make of the same bytes."""
    stored = _shown(label(path), len(content), content.decode("utf-8-sig", "surrogateescape"), room)
    readings = [stored]
    for coding in _codings(content):
        text = _decoded(content, coding)
        then = "which cannot be shown here" if text is None else "and is shown again that way"
        stored["cautions"].append(
            f"It declares the coding {coding[:40]}, so Python may not read what you see. "
            f"Under that coding it is another text, {then}."
        )
        if text is not None:
            readings.append(_shown(f"{label(path)} (read as {coding[:40]})", len(content), text, room))
    return readings


def label(text: str) -> str:
    """A name, on one line."""
    return _Speller(Room()).line(text.replace("\n", _code("\n")).replace("\t", _code("\t")))


def _codings(content: bytes) -> list[str]:
    """Those on the first two lines, whether or not a bare CR counts as ending one."""
    content = content.removeprefix(b"\xef\xbb\xbf")
    lines = content.split(b"\n", 2)[:2] + re.split(rb"\r\n?|\n", content, maxsplit=2)[:2]
    names = (found[1].decode().lower().replace("_", "-") for found in map(_COOKIE.match, lines) if found)
    return [name for name in dict.fromkeys(names) if name not in _PLAIN_CODINGS]


def _decoded(content: bytes, coding: str) -> str | None:
    if len(content) > 20_000 and re.search("idna|punycode", coding):  # these take quadratic time
        return None
    try:
        return content.decode(coding)
    except (LookupError, ValueError, Warning):
        return None


def _shown(path: str, size: int, text: str, room: Room) -> SourceFile:
    # Line ends, control codes and stray bytes at once, so that a binary file uses up no room.
    room.take(len(text) - len(text.encode(errors="ignore").translate(None, _CONTROLS).decode()))
    speller = _Speller(room)
    lines = list(speller.rows(_LINE_END.split(text.removesuffix("\r\n").removesuffix("\n"))))
    return {"path": path, "size": size, "cautions": list(speller.cautions), "lines": lines}


def _code(character: str) -> str:
    return f"‹U+{ord(character):04X}›"


class _Speller:
    def __init__(self, room: Room) -> None:
        self._room = room
        self.cautions: dict[str, None] = {}

    def rows(self, lines: list[str]) -> Iterator[tuple[int, str]]:
        blank: list[tuple[int, str]] = []
        for number, line in enumerate(lines, 1):
            if not line.strip(" \t"):
                blank.append((number, ""))
                continue
            if len(blank) > MOST_BLANK_LINES:
                self.cautions[PADDED] = None
                blank = [(blank[0][0], f"‹{len(blank)} empty lines›")]
            yield from blank
            blank = []
            if len(line) > LONG_LINE:
                self.cautions[LONG] = None
            shown = self.line(line)
            for at in range(0, len(shown), LONGEST_ROW):
                yield 0 if at else number, shown[at : at + LONGEST_ROW]

    def line(self, line: str) -> str:
        if _LOOKALIKE.search(line):
            line = _WORD.sub(self._word, line)
        return _PADDING.sub(self._padding, _UNUSUAL.sub(self._unusual, line))

    def _word(self, found: re.Match[str]) -> str:
        word = found[0]
        if not (_LOOKALIKE.search(word) and _LOOKALIKE.sub("", word)):
            return word
        self._room.take(len(word))
        self.cautions[MIXED] = None
        return _LOOKALIKE.sub(lambda letter: _code(letter[0]), word)

    def _unusual(self, found: re.Match[str]) -> str:
        if _RIGHT_TO_LEFT.search(found[0]):
            self.cautions[REORDERED] = None
        return "".join(self._characters(_NOT_UTF8.sub(self._bytes, found[0])))

    def _bytes(self, found: re.Match[str]) -> str:
        self.cautions[NOT_TEXT] = None
        return f"‹bytes {found[0].encode(errors='surrogateescape').hex(' ').upper()}›"

    def _characters(self, text: str) -> Iterator[str]:
        stacked = 0  # a pile of accents paints over the lines round it
        for character in text:
            stacked = stacked + 1 if unicodedata.category(character) in ("Mn", "Me") else 0
            if character.isprintable() and stacked <= 3 and not _BLANK.match(character):
                yield character
            else:
                self._room.take(not character.isascii())
                self.cautions[HIDDEN] = None
                yield _code(character)

    def _padding(self, found: re.Match[str]) -> str:
        if len(found[0].expandtabs()) <= _WIDEST_PADDING:
            return found[0]
        self.cautions[PADDED] = None
        return f"‹{len(found[0])} {'spaces and tabs' if chr(9) in found[0] else 'spaces'}›"
