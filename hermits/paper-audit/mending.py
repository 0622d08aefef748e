"""Joins what a PDF's layout parts: a table from its headings, and a cell from its second line."""

import re

_ROW = r"\|[^\n]*\|"
_PARTED = re.compile(rf"(?<![^\n])(?<!\|\n)((?:{_ROW}\n){{1,3}})\n(?:[.\-_ ]{{9,}}\n\n)?(?=({_ROW})$)", re.M)
_OPEN_TEST = re.compile(r"[tF] ?\([\d., ]{1,14}\)(?: ?= ?\S{1,12},)?")


def mended(text: str) -> str:
    lines = _PARTED.sub(_headings, text).split("\n")
    for at in range(len(lines) - 1):
        if lines[at].startswith("|") and lines[at + 1].startswith("|") and _OPEN_TEST.search(lines[at]):
            lines[at : at + 2] = _cells_joined(lines[at].split("|"), lines[at + 1].split("|"))
    return "\n".join(lines)


def _headings(found: re.Match[str]) -> str:
    """Headings with none above the rows' names are one cell short."""
    head = found[1].splitlines()
    is_head = not re.search(r"\| [-−<]?\d*\.\d", found[1]) and re.search(r"\| [^|]{0,9}\d", found[2])
    if is_head and all(row.count("|") + 1 == found[2].count("|") for row in head):
        return "".join(f"|  {row}\n" for row in head)
    return found[0]


def _cells_joined(upper: list[str], lower: list[str]) -> list[str]:
    for place, cell in enumerate(upper if len(upper) == len(lower) else []):
        if _OPEN_TEST.fullmatch(cell.strip()) and re.match(r" (?:=|[pP] ?[=<>])", lower[place]):
            upper[place], lower[place] = cell.rstrip() + lower[place], "  "
    return ["|".join(upper), "|".join(lower)]
