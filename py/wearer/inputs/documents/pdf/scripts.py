"""Scripts that run from right to left, which a PDF stores as they stand, and those without spaces."""

import re
import unicodedata

_LEFTWARD = "\u0591-\u05f4\u060c-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
LEFTWARD = re.compile(f"[{_LEFTWARD}]")
# Thai, Lao, Burmese, Khmer, Chinese and Japanese. Korean has spaces.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]")

_LETTER = rf"[^\W\d_{_LEFTWARD}]"
_NUMBER = r"(?:(?<!\w)[-−+](?=\d))?[$£€₪#]?\d+(?:[-+.,:/٫٬]\d+)*[%°$£€₪]?"
_WORDS = rf"\d*{_LETTER}(?:[^{_LEFTWARD}]*[^\W_{_LEFTWARD}])?"
_UNIT = re.compile(f"{_NUMBER}(?!\\w)|{_WORDS}|{_NUMBER}|.")  # each keeps its own order
_PASSAGE = re.compile(f"[{_LEFTWARD}](?:(?:(?!{_LETTER}).)*[{_LEFTWARD}])?")
_SHAPES = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")  # a letter's form at the start or end of a word
_MIRRORED = str.maketrans("()[]{}", ")(][}{")


def is_leftward(text: str) -> bool:
    """Whether most of its letters run from right to left."""
    return (count := len(LEFTWARD.findall(text))) > 0 and count >= len(re.findall(_LETTER, text))


def in_reading_order(line: str, on_leftward_page: bool) -> str:
    """`line` is as it stands from the left. Libraries only go the other way, from reading order to that."""
    if not LEFTWARD.search(line):
        return line
    letters = re.findall(r"[^\W\d_]", line) or [""]
    if is_leftward(line) or (on_leftward_page and LEFTWARD.search(letters[0] + letters[-1])):
        line = _from_the_right(line)
    else:
        line = _PASSAGE.sub(lambda found: _from_the_right(found[0]), line)
    return _SHAPES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), line)


def as_it_stands(glyph: str) -> str:
    """A font names the letters of a ligature in reading order. All else on the line is from the left."""
    return _PASSAGE.sub(lambda found: found[0][::-1], glyph) if glyph[1:] else glyph


def _from_the_right(text: str) -> str:
    units = _UNIT.findall(text)[::-1]
    # Some fonts name a bracket by its shape and some by its meaning. An opening one stands before a word.
    joined = "".join(units)
    if len(re.findall(r"(?<!\S)[)\]}]\w|\w[(\[{](?!\w)", joined)) > len(
        re.findall(r"(?<!\S)[(\[{]\w|\w[)\]}](?!\w)", joined)
    ):
        return "".join(unit.translate(_MIRRORED) if len(unit) == 1 else unit for unit in units)
    return joined
