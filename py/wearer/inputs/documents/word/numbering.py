"""The numbers and bullets before paragraphs. The file holds only the rules, and Word counts as it draws."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from wearer.inputs.documents import numerals
from wearer.inputs.documents.reader import Reading
from wearer.inputs.documents.word.markup import by_id, find, is_on, number, setting
from wearer.inputs.documents.word.styles import Styles
from wearer.inputs.documents.word.symbols import in_font

_LEVELS, _MAX_PATTERN = 9, 100
_STYLES = {
    "decimalZero": "decimal-leading-zero",
    "lowerLetter": "lower-alpha",
    "upperLetter": "upper-alpha",
    "lowerRoman": "lower-roman",
    "upperRoman": "upper-roman",
    "hebrew1": "hebrew",
    "ideographTraditional": "cjk-heavenly-stem",
    **dict.fromkeys(("decimalFullWidth", "decimalHalfWidth", "bullet"), "decimal"),
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), "circled-decimal"),
    **dict.fromkeys(
        ("chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand"),
        "cjk-ideographic",
    ),
}


class Numbering:
    def __init__(self, root: Element | None, styles: Styles, reading: Reading) -> None:
        self._styles, self._reading = styles, reading
        self._lists = by_id(root, "num", "numId")
        self._schemes = by_id(root, "abstractNum", "abstractNumId")
        # Lists that share a scheme count on from each other, unless one asks to start again.
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def label(self, properties: Element | None) -> str:
        """Counts a paragraph, given its pPr, and returns what stands before it, such as "1.2(a) "."""
        style = setting(properties, "pStyle")
        name = setting(properties, "numPr/numId") or setting(self._styles.find(style, "pPr/numPr/numId"), "")
        if name not in self._lists:
            return ""
        scheme = self._scheme(name)
        overrides = by_id(self._lists[name], "lvlOverride", "ilvl")
        shared = by_id(self._schemes.get(scheme), "lvl", "ilvl")
        own = (find(overrides.get(str(n)), "lvl") for n in range(_LEVELS))
        levels = [shared.get(str(n)) if level is None else level for n, level in enumerate(own)]
        depth = number(properties, "numPr/ilvl", self._depth_of(style, levels))
        if not 0 <= depth < _LEVELS or levels[depth] is None:
            return ""
        counts = self._counts[scheme]
        for n in range(depth + 1):
            restart = number(overrides.get(str(n)), "startOverride", -1)
            if restart >= 0 and (name, n) not in self._begun and (n == depth or n not in counts):
                counts.pop(n, None)
            if n not in counts:
                self._begun.add((name, n))
                counts[n] = restart if restart >= 0 else number(levels[n], "start")
            elif n == depth:
                counts[n] += 1
        for n in range(depth + 1, _LEVELS):
            if depth < number(levels[n], "lvlRestart", n):
                counts.pop(n, None)
        return self._written(levels, depth, counts)

    def _scheme(self, name: str) -> str:
        scheme = setting(self._lists[name], "abstractNumId")
        list_style = setting(self._schemes.get(scheme), "numStyleLink")
        linked = setting(self._styles.find(list_style, "pPr/numPr/numId"), "")
        return setting(self._lists.get(linked), "abstractNumId", scheme)

    def _depth_of(self, style: str, levels: list[Element | None]) -> int:
        depths = {setting(level, "pStyle"): n for n, level in enumerate(levels)}
        linked = (depths[name] for name in self._styles.lineage(style) if name in depths)
        return next(linked, number(self._styles.find(style, "pPr/numPr/ilvl"), ""))

    def _written(self, levels: list[Element | None], depth: int, counts: dict[int, int]) -> str:
        level = levels[depth]
        pattern = setting(level, "lvlText")[:_MAX_PATTERN]
        if setting(level, "numFmt") == "bullet":
            bullet = in_font(pattern, setting(level, "rPr/rFonts", key="ascii")).strip()
            return bullet and f"{bullet if bullet in '☐☑☒✓✔✗✘' else '-'} "

        def numeral(place: re.Match[str]) -> str:
            n = int(place[1]) - 1
            style = setting(levels[n], "numFmt") or setting(
                levels[n], "AlternateContent/Fallback/numFmt", "decimal"
            )
            if style == "none" or n not in counts:
                return ""
            if is_on(level, "isLgl") and style != "decimalZero":
                style = "decimal"
            if (text := numerals.numeral(counts[n], _STYLES.get(style, style), repeating=True)) is None:
                self._reading.warn(numerals.UNKNOWN)
            return text or str(counts[n])

        label = re.sub("%([1-9])", numeral, pattern)
        return label + " " * (setting(level, "suff") != "nothing" or label[-1:].isalnum())
