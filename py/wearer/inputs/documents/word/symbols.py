"""What the characters of Symbol, Wingdings and their like stand for."""

import re

from mammoth.docx.dingbats import dingbats

# Wingdings has boxes in many weights, which few fonts or models know.
_BOXES = str.maketrans("□❑❒⬜🞎🞏🞐🗹🗵🗷⮽⌧🗸🗴🗶", "☐☐☐☐☐☐☐☑☒☒☒☒✓✗✗")
_PRIVATE = range(0xF020, 0xF100)  # where Word keeps a symbol font's characters
_FONTS = {font for font, _ in dingbats}


def sign(character: str, font: str) -> str:
    """U+FFFD if it is not known."""
    code = ord(character)
    if code > 0xFF and code not in _PRIVATE:
        return character
    return chr(dingbats.get((font, code & 0xFF), 0xFFFD)).translate(_BOXES)


def in_font(text: str, font: str) -> str:
    if font in _FONTS:
        return "".join(sign(each, font) if each.strip() else each for each in text)
    # Put into a text font, a sign from Symbol is still drawn from there.
    return re.sub("[\uf020-\uf0ff]", lambda found: sign(found[0], "Symbol"), text)
