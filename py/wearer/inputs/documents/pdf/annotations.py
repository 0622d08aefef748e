"""What lies on top of a page: form fields, ticks, typed notes, stamps and lines that strike words out."""

from collections.abc import Iterator
from typing import Any

from wearer.inputs.documents.pdf.canvas import Glyph
from wearer.inputs.documents.pdf.fonts import entries, entry
from wearer.inputs.documents.pdf.geometry import IDENTITY, Box, Matrix

HIDDEN = 2 | 32  # an annotation's flags
WRITTEN = ("/Widget", "/FreeText", "/Stamp", "/Watermark")
_PASSWORD, _PUSH_BUTTON, _COMB = 1 << 13, 1 << 16, 1 << 24  # a field's flags


def _inherited(field: Any, key: str, default: Any = None) -> Any:
    for _ in range(32):  # its parents may form a ring
        if field is None or key in field:
            break
        field = entry(field, "/Parent")
    return entry(field, key, default)


def appearance(note: Any, stale: bool) -> tuple[Any, Matrix] | None:
    """Its own drawing, and what puts that in its place. None for a field that is better read by its value."""
    kind, flags = _inherited(note, "/FT"), _inherited(note, "/Ff", 0)
    if kind in ("/Ch", "/Btn") or (kind == "/Tx" and (stale or flags & _COMB)):
        return None
    form = entry(entry(note, "/AP"), "/N")
    form = entry(form, entry(note, "/AS", ""), form)
    if not (entry(form, "/BBox") and entry(note, "/Rect")):
        return None
    drawn = Box.of(entries(form, "/BBox"), tuple(entries(form, "/Matrix")) or IDENTITY)
    place = Box.of(entries(note, "/Rect"))
    wide, high = place.width / (drawn.width or 1), place.height / (drawn.height or 1)
    return form, (wide, 0, 0, high, place.left - drawn.left * wide, place.bottom - drawn.bottom * high)


def _value(field: Any) -> str:
    kind, flags, value = _inherited(field, "/FT"), _inherited(field, "/Ff", 0), _inherited(field, "/V", "")
    if kind == "/Btn" and not flags & _PUSH_BUTTON:
        states = entry(entry(field, "/AP"), "/N", {value: None})
        state = entry(field, "/AS", value if value in states else "")
        return "☐" if state in ("", "/Off") else "☒"
    if kind not in ("/Tx", "/Ch") or flags & _PASSWORD:
        return ""
    if hasattr(value, "get_data"):
        return str(
            value.get_data().decode("utf-16" if value.get_data()[:2] == b"\xfe\xff" else "latin-1", "replace")
        )
    options = (each.get_object() for each in _inherited(field, "/Opt", []))
    labels = {
        str(each[0].get_object()): each[-1].get_object()
        for each in options
        if each and isinstance(each, list)
    }
    chosen = [each.get_object() for each in value] if isinstance(value, list) else [value]
    return ", ".join(str(labels.get(str(each), each)) for each in chosen)


def value_of(field: Any) -> Iterator[Glyph]:
    """A field's value, set within its box, a word to a glyph."""
    if not (entry(field, "/Rect") and (lines := _value(field).strip().splitlines())):
        return
    turn = int(entry(entry(field, "/MK"), "/R", 0)) % 360
    cos, sin = {90: (0, 1), 180: (-1, 0), 270: (0, -1)}.get(turn, (1, 0))
    place = Box.of(entries(field, "/Rect"))
    box, middle = (
        Box.of(place, (cos, -sin, sin, cos, 0, 0)),
        ((place.left + place.right) / 2, (place.bottom + place.top) / 2),
    )
    if not (box.width and box.height):
        return
    size = max(2, min(10, box.height / len(lines)))
    top = box.top - min(size, (box.height - size * len(lines)) / 2)
    for n, line in enumerate(lines):
        left, step = box.left, min(size / 2, box.width / (len(line) or 1))
        for word in line.split():
            right = left + step * len(word)
            yield Glyph(word, left, right, (n + 0.8) * size - top, size, False, turn, middle)
            left = right + max(0.6 * step, 0.2 * size)


def struck_by(note: Any) -> list[Box]:
    numbers = entries(note, "/QuadPoints")
    corners = list(zip(numbers[::2], numbers[1::2], strict=False))
    boxes = [Box.around(corners[n : n + 4]) for n in range(0, len(corners), 4)]
    return boxes or [Box.of(entries(note, "/Rect") or (0, 0, 0, 0))]
