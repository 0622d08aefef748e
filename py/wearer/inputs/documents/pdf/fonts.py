"""From a font's codes to characters and widths."""

import re
from contextlib import suppress
from typing import Any

from pypdf._codecs import charset_encoding
from pypdf.generic import DictionaryObject, NameObject
from pypdf.generic._font import Font as PypdfFont

from wearer.inputs.documents.pdf import glyph_names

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
    return found if isinstance(found, dict | list | str | int | float) else default


class Font:
    def __init__(self, given: DictionaryObject) -> None:
        self._name = str(entry(given, "/BaseFont", "")).lstrip("/").rpartition("+")[2]
        self.bold = bool(re.search(r"(?i:bold|black|demi|-medi)|^(?:CM|SF)BX|[.-]B$", self._name))
        self._names = _glyph_names(given)
        # Without the font's program, pypdf reads it the same whatever else is installed.
        bare = DictionaryObject({key: value for key, value in given.items() if key != "/FontDescriptor"})
        self._composite = entry(given, "/Subtype") == "/Type0"
        self._drawn = entry(given, "/Subtype") == "/Type3"
        if self._drawn:
            bare.pop(NameObject("/CharProcs"), None)
        self._font = PypdfFont.from_font_resource(bare)
        self._identity = str(entry(given, "/Encoding")).startswith("/Identity")
        self._identity &= not str(entry(given, "/ToUnicode")).startswith("/Identity")
        self._known: dict[str, tuple[str, float]] = {}
        self.height = 1.0
        if self._drawn:  # it has units of its own, so its size shows only in its glyphs' widths
            widths = sorted(width for width in self._font.character_widths.values() if width > 0)
            usual = widths[len(widths) // 2] / 520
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
        text = self._text(key)
        if "Symbol" in self._name and len(text) == 1 and "\uf020" <= text <= "\uf0ff":
            text = charset_encoding["/Symbol"][ord(text) - 0xF000]
        elif re.match("AdvP4C4E74|AdvMacMthSy|AdvMT_?SY", self._name):
            text = glyph_names.ADVENT_LETTERS.get(text, text)
        widths = self._font.character_widths
        self._known[key] = (
            _NO_CHARACTER.sub(UNKNOWN, text).translate(_PLAIN),
            widths.get(key, widths["default"]) / 1000,
        )
        return self._known[key]

    def _text(self, key: str) -> str:
        name, mapped = self._names.get(ord(key), ""), self._font.character_map.get(key)
        if sign := glyph_names.SIGNS.get(name) or (
            self._name.startswith("Adv") and glyph_names.ADVENT_SIGNS.get(name)
        ):
            return sign
        if isinstance(mapped, str) and not (name and (mapped == UNKNOWN or _NO_CHARACTER.search(mapped))):
            return mapped
        if self._drawn and re.fullmatch(rf"/a?{ord(key)}", name):  # TeX's bitmap fonts name only the codes
            return _TEX_TEXT.get(ord(key), key if key.isascii() else UNKNOWN)
        if name:
            return glyph_names.character(name) or UNKNOWN
        if isinstance(self._font.encoding, dict):
            return self._font.encoding.get(ord(key), UNKNOWN)
        return UNKNOWN if self._identity else key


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
