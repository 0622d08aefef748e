"""Follows a page's drawing instructions, and notes where each piece of text lands."""

import math
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pypdf import PdfReader
from pypdf.errors import LimitReachedError
from pypdf.generic import ContentStream, DecodedStreamObject, create_string_object

from wearer.inputs.documents.pdf import annotations
from wearer.inputs.documents.pdf.canvas import Canvas, Glyph
from wearer.inputs.documents.pdf.fonts import UNKNOWN, Font, entries, entry
from wearer.inputs.documents.pdf.geometry import IDENTITY, Box, Matrix, moved, times
from wearer.inputs.documents.pdf.layers import Layers
from wearer.inputs.documents.pdf.paint import Brush, Painter
from wearer.inputs.documents.pdf.scripts import as_it_stands
from wearer.inputs.documents.reader import TooLarge, require_short

_MAX_UNPACKED, _MAX_INSTRUCTIONS = 200 << 20, 20 << 20  # bytes, with and without lines and curves
_MAX_DEPTH, _FORM_COST = 12, 100
_MAX_PIECES, _MAX_GLYPHS = 30_000, 300_000  # on one page
_MAX_PATHS, _MAX_ALL_PATHS = 300_000, 20 << 20  # bytes that are followed, in a stream and in the file
_TOO_COMPLEX = "Its pages hold too many drawing instructions. Split it, or save it without its figures."
# A chart can have millions of these, and pypdf would take minutes to parse them, so they are set aside.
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


@dataclass(slots=True)
class Rule:
    """A level or upright line, placed as upright text is."""

    left: float
    right: float
    top: float
    bottom: float


@dataclass
class Page:
    number: int
    top: float = 0
    height: float = 1
    pieces: list[Piece] = field(default_factory=list)  # in the order of drawing
    rules: list[Rule] = field(default_factory=list)
    pictured: float = 0  # the share of it that pictures cover
    drawn: bool = False  # it has a picture, or enough curves to be text
    unseen: bool = False  # it has the invisible text that OCR adds
    hidden: bool = False  # it has other text that cannot be seen, which was left out
    struck: bool = False
    commented: bool = False
    doubted: set[str] = field(default_factory=set)  # letters that may stand for signs
    damaged: bool = False
    crowded: bool = False  # it has more instructions than pypdf reads

    def directions(self) -> list[list[Piece]]:
        found: dict[int, list[Piece]] = {}
        for piece in self.pieces:
            found.setdefault(piece.direction, []).append(piece)
        return sorted(found.values(), key=len, reverse=True)


@dataclass
class _State(Brush):
    font: Font | None = None
    size: float = 0
    settings: dict[bytes, float] = field(
        default_factory=lambda: {b"Tc": 0, b"Tw": 0, b"Tz": 100, b"TL": 0, b"Ts": 0, b"Tr": 0}
    )

    def copy(self) -> "_State":
        return replace(self, settings=dict(self.settings))


def _pieces(glyphs: list[Glyph]) -> list[Piece]:
    """Struck words give their room to a neighbour, as the gap would pass for one between a table's cells."""
    pieces: list[Piece] = []
    gone: Glyph | None = None  # struck glyphs that no neighbour has taken yet
    for each in glyphs:
        last, size = pieces[-1] if pieces else None, each.size
        gap = each.left - last.right if last and abs(last.y - each.y) < 0.1 * size else math.inf
        if gone and not (gone.y == each.y and -0.2 * size < each.left - gone.right < 0.6 * size):
            gone = None
        if each.struck and last and -0.2 * size < gap < 0.6 * size:
            last.right = each.right - min(gap, 0.2 * size)
        elif each.struck:
            gone = replace(gone or each, right=each.right)
        elif last and not each.starts and -0.2 * size < gap < 0.1 * size:
            last.text += as_it_stands(each.text)
            last.right = each.right
        else:
            left, gone = (gone or each).left, None
            text = as_it_stands(each.text)
            pieces.append(Piece(text, left, each.right, each.y, size, each.bold, each.direction))
    return pieces


class Drawing:
    def __init__(self, reader: PdfReader) -> None:
        self._reader = reader
        self._fonts: dict[int, tuple[Any, Font]] = {}
        self._forms: dict[int, tuple[Any, bytes]] = {}
        self._unpacked = self._instructions = self._characters = 0
        self._paths: list[bytes] = []
        self._kept = self._followed = 0  # bytes of paths
        self._layers = Layers(reader.root_object)
        self._page, self._canvas = Page(0), Canvas(Box(0, 0, 1, 1))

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
                self._read(given, content)
            except TooLarge:
                raise
            except LimitReachedError:
                self._page.crowded = True
            except Exception:  # a damaged page can make pypdf raise anything
                self._page.damaged = True
        if any(page.crowded for page in pages) and not any(page.pieces for page in pages):
            raise TooLarge(_TOO_COMPLEX)
        return pages

    def _read(self, given: Any, content: bytes) -> None:
        page, box = self._page, Box.of(entries(given, "/MediaBox") or (0, 0, 612, 792))
        page.top, page.height = -box.top, box.height or 1
        cropped = Box.of(entries(given, "/CropBox") or box).within(box)
        self._canvas = canvas = Canvas(cropped if min(cropped.width, cropped.height) > 0 else box)
        try:
            self._draw(content, entry(given, "/Resources"), _State(canvas.box), 0)
            for note in entries(given, "/Annots"):
                self._annotate(note)
        finally:  # a damaged page keeps what was drawn before the damage
            glyphs = canvas.seen()
            page.pieces = _pieces(glyphs)
            page.rules = [Rule(each.left, each.right, -each.top, -each.bottom) for each in canvas.rules]
            page.hidden |= canvas.hidden
            page.unseen = not all(glyph.inked for glyph in glyphs)
            page.struck = any(glyph.struck for glyph in glyphs)
        self._require_room(len(page.pieces), _MAX_PIECES)

    def _require_room(self, count: int, limit: int) -> None:
        if count > limit:
            raise TooLarge(f"Page {self._page.number} holds too much text to put in order. Leave it out.")

    def _annotate(self, note: Any) -> None:
        kind, canvas = entry(note, "/Subtype"), self._canvas
        if int(entry(note, "/F", 0)) & annotations.HIDDEN or not self._layers.show(entry(note, "/OC")):
            return
        before, form = len(canvas.glyphs), entry(self._reader.root_object, "/AcroForm")
        if kind == "/StrikeOut":
            for box in annotations.struck_by(note):
                canvas.strike(box)
        elif kind in annotations.WRITTEN:
            if drawn := annotations.appearance(note, entry(form, "/NeedAppearances", False)):
                # A field's background is a tint that viewers lay on, and often overlaps its label.
                state = _State(canvas.box, drawn[1], mixed=kind == "/Widget")
                self._form(drawn[0], entry(form, "/DR"), state, 0)
            if kind == "/Widget" and len(canvas.glyphs) == before:
                for word in annotations.value_of(note):
                    self._count(len(word.text))
                    canvas.write([word], canvas.box)
        if kind not in ("/Link", "/Widget") and len(canvas.glyphs) == before and entry(note, "/Contents"):
            self._page.commented = True

    def _count(self, characters: int) -> None:
        self._characters += characters
        require_short(self._characters // 2)  # some are drawn twice
        self._require_room(len(self._canvas.glyphs) + characters, _MAX_GLYPHS)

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
            return b"Chart\n"
        first = len(self._paths)
        rest = _PATHS.sub(self._set_aside, data)
        size = sum(map(len, self._paths[first:]))
        self._page.drawn |= size > 5000
        if size > _MAX_PATHS or self._kept > _MAX_ALL_PATHS:
            del self._paths[first:]
            return b"Chart\n" + re.sub(rb"\d+ Paths\n", b"", rest)
        self._kept += size
        return rest

    def _set_aside(self, paths: re.Match[bytes]) -> bytes:
        self._paths.append(paths[0])
        return b"%d Paths\n" % (len(self._paths) - 1)

    def _operations(self, content: bytes) -> Iterator[tuple[Any, bytes]]:
        """`Paths` and `Chart` are ours: they stand for paths that were set aside, and for those dropped."""
        stream = DecodedStreamObject()
        stream.set_data(content)
        operands: Any
        for operands, operator in ContentStream(stream, self._reader, "bytes").operations:
            if operator != b"Paths":
                yield operands, operator
                continue
            paths, numbers = self._paths[operands[-1]], list(operands[:-1])
            self._followed += len(paths)
            if self._followed > _MAX_ALL_PATHS:
                yield [], b"Chart"
                continue
            for token in paths.split():
                if token.isalpha():
                    yield numbers, token
                    numbers = []
                else:
                    with suppress(ValueError):
                        numbers.append(float(token))

    def _draw(self, content: bytes, resources: Any, state: _State, depth: int) -> None:
        saved: list[_State] = []
        marks: list[tuple[bool, int, Any]] = [
            (True, 0, None)
        ]  # whether shown, its first glyph, its properties
        line, along, painter = IDENTITY, 0.0, Painter(self._canvas)
        for operands, operator in self._operations(content):
            shown = marks[-1][0]
            if operator in (b"'", b'"', b"T*"):
                line, along = times((1, 0, 0, 1, 0, -state.settings[b"TL"]), line), 0
                if operator == b'"':
                    state.settings[b"Tw"], state.settings[b"Tc"] = map(float, operands[:2])
            if operator in (b"Tj", b"TJ", b"'", b'"'):
                parts = operands[0] if operator == b"TJ" else operands[-1:]
                along = self._show(parts, state, line, along, shown)
            elif operator in (b"Td", b"TD"):
                line, along = times((1, 0, 0, 1, *map(float, operands)), line), 0
                if operator == b"TD":
                    state.settings[b"TL"] = -float(operands[1])
            elif operator in (b"BT", b"Tm"):
                line, along = tuple(map(float, operands)) if operator == b"Tm" else IDENTITY, 0
            elif operator == b"Tf":
                state.font, state.size = self._font(resources, operands[0]), float(operands[1])
            elif operator in state.settings:
                state.settings[operator] = float(operands[0])
            elif operator == b"q":
                saved.append(state.copy())
            elif operator == b"Q" and saved:
                state = saved.pop()
            elif operator in (b"BMC", b"BDC"):
                given = operands[-1] if operands else None
                given = entry(entry(resources, "/Properties"), given) if isinstance(given, str) else given
                marks.append(
                    (
                        shown and self._layers.show(given),
                        len(self._canvas.glyphs),
                        given,
                    )
                )
            elif operator == b"EMC" and marks[1:]:
                self._spell(*marks.pop()[1:])
            elif operator == b"Chart":  # paths too many to follow, which may lie under any text
                self._canvas.paint(state.clip, pictorial=True)
                state.mixed = True
            elif operator == b"INLINE IMAGE" and shown:
                self._picture(state)
            elif operator == b"Do":
                given = entry(entry(resources, "/XObject"), operands[0])
                if given is None or depth > _MAX_DEPTH:
                    self._page.damaged = True
                elif not (shown and self._layers.show(entry(given, "/OC"))):
                    self._page.hidden |= entry(given, "/Subtype") == "/Form"
                elif entry(given, "/Subtype") == "/Form":
                    self._form(given, resources, state, depth)
                else:
                    self._picture(state)
            else:
                painter.follow(operator, operands, state, resources, shown)

    def _spell(self, first: int, mark: Any) -> None:
        """The file may say what a few glyphs stand for. It is believed only where their font does not say."""
        glyphs = self._canvas.glyphs[first : first + 5]
        if len(glyphs) < 5 and any(each.text == UNKNOWN for each in glyphs) and isinstance(mark, dict):
            text = mark.get("/ActualText")
            text = create_string_object(bytes(text)) if isinstance(text, bytes) else text
            if isinstance(text, str) and 0 < len(text) < 5 and text.isprintable():
                self._canvas.glyphs[first:] = [replace(glyphs[0], text=str(text), right=glyphs[-1].right)]

    def _font(self, resources: Any, name: str) -> Font | None:
        if (given := entry(entry(resources, "/Font"), name)) is None:
            return None
        if id(given) not in self._fonts:
            self._fonts[id(given)] = given, Font(given)
        return self._fonts[id(given)][1]

    def _picture(self, state: _State) -> None:
        a, b, c, d = state.matrix[:4]
        box = self._canvas.box
        self._page.pictured += abs(a * d - b * c) / (box.width * box.height or 1)
        self._page.drawn = True
        self._canvas.paint(Box.of((0, 0, 1, 1), state.matrix).within(state.clip), pictorial=True)

    def _form(self, given: Any, resources: Any, state: _State, depth: int) -> None:
        if id(given) not in self._forms:
            self._forms[id(given)] = given, self._content(given)
        content, inner = self._forms[id(given)][1], state.copy()
        inner.matrix = times(tuple(map(float, entries(given, "/Matrix") or IDENTITY)), state.matrix)
        inner.mixed |= state.opacity < 1
        if corners := entries(given, "/BBox"):
            inner.clip = Box.of(corners, inner.matrix).within(state.clip)
        if b"BT" in content or b"Do" in content or b"BI" in content:
            self._spend(len(content) + _FORM_COST)
            self._draw(content, entry(given, "/Resources", resources), inner, depth + 1)
        else:  # such as each of a chart's many points
            self._canvas.paint(inner.clip, pictorial=True)

    def _show(self, parts: Any, state: _State, line: Matrix, along: float, shown: bool) -> float:
        """Gives how far along its line the text ends."""
        font, size, settings = state.font, state.size, state.settings
        if font is None:
            self._page.damaged = True
            return along
        start = (0, -1, 1, 0, -0.3 * size, 0) if font.vertical else (1, 0, 0, 1, 0, settings[b"Ts"])
        a, b, c, d, e, f = matrix = times(start, times(line, state.matrix))
        stretch, spacing = settings[b"Tz"] / 100, settings[b"Tc"]
        scale = math.copysign(math.sqrt(a * a + b * b), size) or 1
        x, y = (e * a + f * b) / scale, (e * b - f * a) / scale
        height = abs((a * d - b * c) / scale * size) * font.height or 1e-3
        direction = round(math.degrees(math.atan2(b / scale, a / scale)) / 5) * 5 % 360
        outlined = settings[b"Tr"] % 4 in (1, 2) or settings[b"Tr"] == 7  # 7 is a stencil for what follows
        inked = outlined or (settings[b"Tr"] != 3 and state.opacity > 0.02)
        colour = None if outlined or font.coloured else state.fill
        rise = 0.3 * size * font.height
        words: list[list[Glyph]] = []
        for part in parts:
            if isinstance(part, int | float):
                along -= float(part) / 1000 * size * (-1 if font.vertical else stretch)
                continue
            codes = part if isinstance(part, bytes) else part.original_bytes
            self._count(len(codes))
            glyphs = font.glyphs(codes)
            for n, (text, width) in enumerate(glyphs):
                width = size * (1 if font.vertical else width)
                left, middle = x + along * scale, moved(along + width * stretch / 2, rise, matrix)
                spaced = len(glyphs) == len(codes) and codes[n] == 32
                along += (width + spacing + settings[b"Tw"] * spaced) * stretch
                if text.isspace() or not text:
                    continue
                if not (words and -0.2 * height < left - words[-1][-1].right < 0.1 * height):
                    words.append([])
                right = left + width * stretch * scale
                words[-1].append(
                    Glyph(text, left, right, y, height, font.bold, direction, middle, colour, inked)
                )
        clip = state.clip
        if words and not font.measured and clip.holds(*words[0][0].middle):
            clip = clip.grown(math.inf)  # with widths that are guessed, only the start's place is sure
        for word in words:
            if (
                font.suspect
                and len(word) == 1
                and word[0].text <= "\xff"
                and word[0].text not in "*.()[]©®±×°"
            ):
                self._page.doubted.add(word[0].text)
            if shown:
                self._canvas.write(word, clip)
            else:
                self._page.hidden = True
        return along
