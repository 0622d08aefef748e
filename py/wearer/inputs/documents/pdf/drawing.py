"""Follows a page's drawing instructions, and notes where each piece of text lands."""

import math
import re
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

from pypdf import PdfReader
from pypdf.errors import LimitReachedError
from pypdf.generic import ContentStream, DecodedStreamObject

from wearer.inputs.documents.pdf.fonts import Font, entry
from wearer.inputs.documents.reader import TooLarge, require_short

Matrix = tuple[float, ...]
_IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
_MAX_UNPACKED, _MAX_INSTRUCTIONS = 200 << 20, 20 << 20  # bytes, with and without lines and curves
_MAX_DEPTH, _FORM_COST = 12, 100
_MAX_PIECES = 30_000  # on one page
_TOO_COMPLEX = "Its pages hold too many drawing instructions. Split it, or save it without its figures."
# A chart can have millions of these, and pypdf would take minutes to parse them.
_PATHS = re.compile(rb"^(?:(?:[-\d.]++ ++){2,6}+(?:[mlcvy]|re)\s++|[hSfB]\r?\n)++", re.MULTILINE)


@dataclass(slots=True)
class Piece:
    """A word or a part of one, placed as if its direction were left to right. `y` grows downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    direction: int  # in degrees


@dataclass
class Page:
    number: int
    top: float = 0
    height: float = 1
    pieces: list[Piece] = field(default_factory=list)  # in the order of drawing
    pictured: float = 0  # the share of it that pictures cover
    drawn: bool = False  # it has a picture, or enough curves to be text
    unseen: bool = False  # it has invisible text, which is what OCR adds
    damaged: bool = False
    crowded: bool = False  # it has more instructions than pypdf reads

    def directions(self) -> list[list[Piece]]:
        found: dict[int, list[Piece]] = {}
        for piece in self.pieces:
            found.setdefault(piece.direction, []).append(piece)
        return sorted(found.values(), key=len, reverse=True)


@dataclass
class _State:
    matrix: Matrix = _IDENTITY
    font: Font | None = None
    size: float = 0
    settings: dict[bytes, float] = field(
        default_factory=lambda: {b"Tc": 0, b"Tw": 0, b"Tz": 100, b"TL": 0, b"Ts": 0, b"Tr": 0}
    )


def _times(m: Matrix, n: Matrix) -> Matrix:
    a, b, c, d, e, f = m
    g, h, i, j, k, p = n
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + p


class Drawing:
    def __init__(self, reader: PdfReader) -> None:
        self._reader = reader
        self._fonts: dict[int, tuple[Any, Font]] = {}
        self._forms: dict[int, tuple[Any, bytes]] = {}
        self._unpacked = self._instructions = self._characters = 0
        self._page, self._area = Page(0), 1.0

    def pages(self) -> list[Page]:
        pages = [Page(n + 1) for n in range(len(self._reader.pages))]
        contents = []
        for page, given in zip(pages, self._reader.pages, strict=True):  # first, to refuse quickly
            self._page = page
            streams = entry(given, "/Contents", [None] if "/Contents" in given else [])
            contents.append(
                b"\n".join(map(self._content, streams if isinstance(streams, list) else [streams]))
            )
            self._spend(len(contents[-1]))
        for page, given, content in zip(pages, self._reader.pages, contents, strict=True):
            self._page = page
            try:
                box = [float(n) for n in entry(given, "/MediaBox", (0, 0, 612, 792))]
                self._page.top, self._page.height = -max(box[1], box[3]), abs(box[3] - box[1])
                self._area = abs(box[2] - box[0]) * self._page.height or 1
                self._draw(content, entry(given, "/Resources"), _State(), 0)
            except TooLarge:
                raise
            except LimitReachedError:
                self._page.crowded = True
            except Exception:  # a damaged page can make pypdf raise anything
                self._page.damaged = True
        if any(page.crowded for page in pages) and not any(page.pieces for page in pages):
            raise TooLarge(_TOO_COMPLEX)
        return pages

    def _spend(self, size: int) -> None:
        self._instructions += size
        if self._instructions > _MAX_INSTRUCTIONS or self._unpacked > _MAX_UNPACKED:
            raise TooLarge(_TOO_COMPLEX)

    def _content(self, stream: Any) -> bytes:
        data = b""
        try:
            stream = stream.get_object()
            data = stream.get_data()
            if entry(stream, "/Filter") in ("/FlateDecode", ["/FlateDecode"]) and stream._data:
                # pypdf keeps quiet about a stream that it could only partly unpack.
                check = zlib.decompressobj()
                check.decompress(stream._data, _MAX_UNPACKED)
                self._page.damaged |= not check.eof
        except LimitReachedError:
            raise TooLarge(_TOO_COMPLEX) from None
        except Exception:
            self._page.damaged = True
        self._unpacked += len(data)
        self._spend(0)
        if not (b"BT" in data or b"Do" in data or b"BI" in data) and len(data) > 1 << 20:
            self._page.drawn = True
            return b""
        kept = _PATHS.sub(b"", data)
        self._page.drawn |= len(data) - len(kept) > 5000
        return kept

    def _draw(self, content: bytes, resources: Any, state: _State, depth: int) -> None:
        stream = DecodedStreamObject()
        stream.set_data(content)
        saved: list[_State] = []
        line, along = _IDENTITY, 0.0
        operands: Any
        for operands, operator in ContentStream(stream, self._reader, "bytes").operations:
            if operator in (b"'", b'"', b"T*"):
                line, along = _times((1, 0, 0, 1, 0, -state.settings[b"TL"]), line), 0
                if operator == b'"':
                    state.settings[b"Tw"], state.settings[b"Tc"] = map(float, operands[:2])
            if operator in (b"Tj", b"TJ", b"'", b'"'):
                along = self._show(operands[0] if operator == b"TJ" else operands[-1:], state, line, along)
            elif operator in (b"Td", b"TD"):
                line, along = _times((1, 0, 0, 1, *map(float, operands)), line), 0
                if operator == b"TD":
                    state.settings[b"TL"] = -float(operands[1])
            elif operator in (b"BT", b"Tm"):
                line, along = tuple(map(float, operands)) if operator == b"Tm" else _IDENTITY, 0
            elif operator == b"Tf":
                state.font, state.size = self._font(resources, operands[0]), float(operands[1])
            elif operator in state.settings:
                state.settings[operator] = float(operands[0])
            elif operator == b"cm":
                state.matrix = _times(tuple(map(float, operands)), state.matrix)
            elif operator == b"q":
                saved.append(replace(state, settings=dict(state.settings)))
            elif operator == b"Q" and saved:
                state = saved.pop()
            elif operator == b"INLINE IMAGE":
                self._picture(state)
            elif operator == b"Do":
                self._object(entry(entry(resources, "/XObject"), operands[0]), resources, state, depth)

    def _font(self, resources: Any, name: str) -> Font | None:
        if (given := entry(entry(resources, "/Font"), name)) is None:
            return None
        if id(given) not in self._fonts:
            self._fonts[id(given)] = given, Font(given)
        return self._fonts[id(given)][1]

    def _picture(self, state: _State) -> None:
        a, b, c, d = state.matrix[:4]
        self._page.pictured += abs(a * d - b * c) / self._area
        self._page.drawn = True

    def _object(self, given: Any, resources: Any, state: _State, depth: int) -> None:
        if given is None or depth > _MAX_DEPTH:
            self._page.damaged = True
        elif entry(given, "/Subtype") != "/Form":
            self._picture(state)
        else:
            if id(given) not in self._forms:
                self._forms[id(given)] = given, self._content(given)
            content = self._forms[id(given)][1]
            if b"BT" in content or b"Do" in content or b"BI" in content:
                self._spend(len(content) + _FORM_COST)
                matrix = _times(tuple(map(float, entry(given, "/Matrix", _IDENTITY))), state.matrix)
                inner = replace(state, matrix=matrix, settings=dict(state.settings))
                self._draw(content, entry(given, "/Resources", resources), inner, depth + 1)

    def _show(self, parts: Any, state: _State, line: Matrix, along: float) -> float:
        """Gives how far along its line the text ends."""
        font, size, settings, pieces = state.font, state.size, state.settings, self._page.pieces
        if font is None:
            self._page.damaged = True
            return along
        self._page.unseen |= settings[b"Tr"] == 3
        a, b, c, d, e, f = _times((1, 0, 0, 1, 0, settings[b"Ts"]), _times(line, state.matrix))
        stretch, spacing = settings[b"Tz"] / 100, settings[b"Tc"]
        scale = math.copysign(math.sqrt(a * a + b * b), size) or 1
        x, y = (e * a + f * b) / scale, (e * b - f * a) / scale
        height = abs((a * d - b * c) / scale * size) * font.height or 1
        direction = round(math.degrees(math.atan2(b / scale, a / scale)) / 5) * 5 % 360
        piece = None
        for part in parts:
            if isinstance(part, int | float):
                along -= float(part) / 1000 * size * stretch
                continue
            codes = part if isinstance(part, bytes) else part.original_bytes
            self._characters += len(codes)
            require_short(self._characters // 2)  # a code has up to two bytes
            glyphs = font.glyphs(codes)
            for n, (text, width) in enumerate(glyphs):
                left = x + along * scale
                right = left + width * size * stretch * scale
                spaced = len(glyphs) == len(codes) and codes[n] == 32
                along += (width * size + spacing + settings[b"Tw"] * spaced) * stretch
                if text.isspace() or not text:
                    continue
                if piece and -0.2 * height < left - piece.right < 0.1 * height:
                    piece.text += text
                    piece.right = right
                else:
                    pieces.append(piece := Piece(text, left, right, y, height, font.bold, direction))
            if len(pieces) > _MAX_PIECES:
                raise TooLarge(f"Page {self._page.number} holds too much text to put in order. Leave it out.")
        return along
