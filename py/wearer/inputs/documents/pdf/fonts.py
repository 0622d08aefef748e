"""From a font's codes to characters and widths."""

import re
from contextlib import suppress
from typing import Any
from unicodedata import east_asian_width

from pypdf._codecs.core_font_metrics import CORE_FONT_METRICS
from pypdf.generic import BooleanObject, DictionaryObject, NameObject
from pypdf.generic._font import Font as PypdfFont

from wearer.inputs.documents.pdf import glyph_names, sign_fonts

UNKNOWN = "\ufffd"
_NO_CHARACTER = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\uf8ff]")
_PLAIN = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\t": " ", "\n": " ", "\r": " ", "\xa0": " "}
)
_TEX_TEXT = dict(enumerate(("ff", "fi", "fl", "ffi", "ffl"), 11)) | dict(
    enumerate(("ff", "fi", "fl", "ffi", "ffl"), 27)
)


def entry(owner: Any, key: str, default: Any = None) -> Any:
    """A dictionary's value, which may be stored elsewhere in the file."""
    value = owner.get(key) if isinstance(owner, dict) else None
    found = None if value is None else value.get_object()
    if isinstance(found, BooleanObject):
        return found.value
    return found if isinstance(found, dict | list | str | int | float) else default


def entries(owner: Any, key: str) -> list[Any]:
    """The same for a list, in place of which a single value may stand."""
    found = entry(owner, key, [])
    return [each.get_object() for each in found] if isinstance(found, list) else [found]


class Font:
    def __init__(self, given: DictionaryObject) -> None:
        name = str(entry(given, "/BaseFont", ""))
        self._name = re.sub(r"^/(?:[A-Z]{6}\+)?", "", name)
        self.bold = bool(re.search(r"(?i:bold|black|demi|-medi)|^(?:CM|SF)BX|[.-]B(?:$|\+)", self._name))
        self._names = _glyph_names(given)
        # Without the font's program, pypdf reads it the same whatever else is installed.
        bare = DictionaryObject({key: value for key, value in given.items() if key != "/FontDescriptor"})
        self._composite = entry(given, "/Subtype") == "/Type0"
        self._drawn = entry(given, "/Subtype") == "/Type3"
        if self._drawn:
            bare.pop(NameObject("/CharProcs"), None)
        self._font = PypdfFont.from_font_resource(bare)
        self._identity = str(entry(given, "/Encoding")).startswith("/Identity")
        self._collected = (
            self._composite and not self._identity and isinstance(entry(given, "/Encoding"), str)
        )
        self.measured = not self._collected and (
            self._composite or "/Widths" in given or self._name in CORE_FONT_METRICS
        )
        self._identity &= not str(entry(given, "/ToUnicode")).startswith("/Identity")
        self._known: dict[str, tuple[str, float]] = {}
        self.coloured = self._drawn  # such a font may choose its own colours
        self.vertical = str(entry(given, "/Encoding")).endswith("-V")
        listed = str(entry(entry(given, "/FontDescriptor"), "/CharSet", "")).count("/")
        count = listed or sum(map(bool, entries(given, "/Widths")))
        self._sparse = 0 < count <= sign_fonts.FEW and not (self._drawn or sign_fonts.is_known(self._name))
        self._quotes = sign_fonts.quotation_marks(self._font.character_widths) if self._sparse else {}
        # A typesetter's font of a few letters, neither bold nor italic, may be Greek under Latin names.
        self.suspect = self._sparse and bool(re.fullmatch(r"Adv(?:P|TT|OT)\w+", self._name))
        self.height = 1.0
        if self._drawn:  # it has units of its own, so its size shows only in its glyphs' widths
            widths = sorted(width for width in self._font.character_widths.values() if width > 0)
            usual = widths[len(widths) // 2] / 520 if widths else 1
            self.height = 1.0 if 0.5 < usual < 2 else usual

    def glyphs(self, codes: bytes) -> list[tuple[str, float]]:
        """Each glyph's text, and its width at size 1."""
        encoding = self._font.encoding
        if self._composite and isinstance(encoding, str):
            if self._identity:
                keys = "".join(chr(int.from_bytes(codes[n : n + 2])) for n in range(0, len(codes), 2))
            else:
                keys = codes.decode(encoding, "replace")
        else:
            keys = codes.decode("latin-1")
        return [self._known.get(key) or self._learn(key) for key in keys]

    def _learn(self, key: str) -> tuple[str, float]:
        width = self._width(key) / 1000
        claimed = self._quotes.get(key) or self._claimed(key)
        text = sign_fonts.drawn_by(self._name, self._names.get(ord(key), ""), claimed)
        if text is None or (self._sparse and sign_fonts.misfits(self._name, text, width)):
            text = UNKNOWN
        self._known[key] = _NO_CHARACTER.sub(UNKNOWN, text).translate(_PLAIN), width
        return self._known[key]

    def _width(self, key: str) -> float:
        widths = self._font.character_widths
        if not self._collected:
            return widths.get(key, widths["default"])
        # Widths are listed by place in one of Adobe's East Asian collections, which all begin with ASCII.
        if " " <= key <= "~":
            return widths.get(chr(ord(key) - 31), 500)
        return 1000 if east_asian_width(key) in "WFA" else 500

    def _claimed(self, key: str) -> str:
        name, mapped = self._names.get(ord(key), ""), self._font.character_map.get(key)
        if sign := glyph_names.SIGNS.get(name):
            return sign
        if isinstance(mapped, str) and not (name and _is_lazy(mapped, key, glyph_names.character(name))):
            return mapped
        if self._drawn and re.fullmatch(rf"/a?{ord(key)}", name):  # TeX's bitmap fonts name only the codes
            return _TEX_TEXT.get(ord(key), key if key.isascii() else UNKNOWN)
        if name:
            return glyph_names.character(name) or UNKNOWN
        if isinstance(self._font.encoding, dict):
            return self._font.encoding.get(ord(key), UNKNOWN)
        return UNKNOWN if self._identity else key


def _is_lazy(mapped: str, key: str, named: str | None) -> bool:
    """Whether a Unicode map says less than a glyph's name: nothing, the bare code, or half a ligature."""
    if mapped == UNKNOWN or _NO_CHARACTER.search(mapped):
        return True
    letters = (named or "").translate(_PLAIN)
    return bool(named) and (mapped == key or (len(letters) > 1 and mapped in letters))


def _glyph_names(font: DictionaryObject) -> dict[int, str]:
    names: dict[int, str] = {}
    encoding, descriptor = entry(font, "/Encoding"), entry(font, "/FontDescriptor")
    if not isinstance(encoding, str) and not entry(encoding, "/BaseEncoding"):
        for key, read in (("/FontFile", glyph_names.in_type1), ("/FontFile3", glyph_names.in_compact)):
            if (program := entry(descriptor, key)) is not None:
                with suppress(IndexError, ValueError):  # the standard encoding is the best guess left
                    names = read(program.get_data())
    code = 0
    for each in entry(encoding, "/Differences", []):
        if isinstance(each := each.get_object(), int):
            code = each
        else:
            names[code], code = str(each), code + 1
    return names
