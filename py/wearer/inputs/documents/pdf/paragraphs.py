"""Joins lines into paragraphs, across columns and pages, and past the notes and tables in between."""

import re
from collections import Counter
from itertools import pairwise

from wearer.inputs.documents.pdf.hyphens import Hyphens
from wearer.inputs.documents.pdf.lines import Line

Block = list[Line]
_SENTENCE_END = re.compile(r"[.?!:。？！؟][\"'”’)\]」』）]*[⁰¹²³⁴⁵⁶⁷⁸⁹,⁻]*$")
_UNFINISHED = re.compile(r"[=<>≤≥(−±]$|\w[-‐\u00ad]$")
CAPTION = re.compile(r"(?:Table|TABLE|Fig\.|FIG\.|Figure|FIGURE) ?[\dIVXA-Z]+\b(?![,)]| [a-z])|Notes?[.:]")
_ITEM = re.compile(r"[•◦▪■] |\[\d+\] [A-Z]")
_LOOK_BACK = 40  # blocks


def text_of(columns: list[list[Line]]) -> str:
    spacing = _usual_spacing(columns)
    blocks: list[Block] = []
    sizes: Counter[float] = Counter()
    for line in (line for column in columns for line in column):
        sizes[line.size] += 0 if line.is_row else len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    for column in columns:
        resumed = False
        last = next((each for each in blocks[:-_LOOK_BACK:-1] if not _is_aside(each, body)), [])
        first = next((line for line in column if not _is_aside([line], body)), None)
        begun = [last[0], first] if last and first and _goes_on(last, first) else []
        for n, block in enumerate(_blocks(column, spacing, begun)):
            earlier = None
            if not (resumed or _is_aside(block, body)):
                resumed, earlier = True, last
            elif n == 0 and blocks:
                earlier = blocks[-1]
            if earlier and _goes_on(earlier, block[0]):
                earlier += block
            else:
                blocks.append(block)
    hyphens = Hyphens([[line.text for line in block] for block in blocks if not block[0].is_row])
    return "\n\n".join(hyphens.joined([line.text for line in block]) for block in blocks)


def _usual_spacing(columns: list[list[Line]]) -> dict[int, float]:
    """For each size of type, the distance from a full line to the next."""
    found: dict[int, Counter[int]] = {}
    for column in columns:
        for above, line in pairwise(column):
            if not (above.is_row or _is_short(above, line) or _SENTENCE_END.search(above.text)):
                found.setdefault(round(line.size), Counter())[round(line.y - above.y)] += 1
    return {size: min(counts.most_common(1)[0][0], 2.6 * size) for size, counts in found.items()}


def _blocks(column: list[Line], spacing: dict[int, float], begun: Block) -> list[Block]:
    """`begun` is the first line of a paragraph that runs on into this column, and its first line here."""
    blocks = [[column[0]]]
    for above, line in pairwise(column):
        usual = spacing.get(round(line.size), 1.3 * line.size)
        # Raised and lowered text pushes the lines of one sentence apart.
        runs_on = line.text[0].islower() and above.spare < above.size
        slack = 0.25 if _SENTENCE_END.search(above.text) else 1 if runs_on else 0.6
        so_far = [begun[0], above] if begun and blocks[-1][0] is begun[1] else blocks[-1]
        if line.y - above.y < usual + slack * line.size and _goes_on(so_far, line):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _goes_on(block: Block, line: Line) -> bool:
    above = block[-1]
    if (
        above.is_row
        or line.is_row
        or abs(above.size - line.size) > 0.08 * line.size
        or _ITEM.match(line.text)
    ):
        return False
    ended = _SENTENCE_END.search(above.text)
    if _UNFINISHED.search(above.text):
        return True
    if _begins_like(line, block):
        return False
    if not ended and line.text[0].islower() and above.bold == line.bold and len(above.text) > 25:
        return True
    if above.bold != line.bold and (line.bold or len(block) == 1) and not line.text[0].islower():
        return False
    if _is_short(above, line):
        return above.text.endswith(",")
    # A paragraph's first line may stand in or out. From the second line on, all begin at one place.
    shift = abs(line.indent - above.indent) / line.size
    return len(block) == 1 or shift < 0.5 or (not ended and line.indent > above.indent)


def _begins_like(line: Line, block: Block) -> bool:
    """Whether it stands in as far as the block's first line did, and so begins the next paragraph."""
    first, last = block[0].indent, block[-1].indent
    return abs(line.indent - first) < 0.2 * line.size and first - last > 0.5 * line.size


def _is_short(above: Line, line: Line) -> bool:
    """Whether the next line's first word would have fitted, with room to spare."""
    return above.spare > line.first_word + (0.5 if _SENTENCE_END.search(above.text) else 2.5) * above.size


def _is_aside(block: Block, body: float) -> bool:
    """A footnote, table, caption or running head, which can stand in the middle of a sentence."""
    first = block[0]
    stray = len(block) == 1 and abs(first.indent) > 4 * body
    return first.is_row or first.size < 0.94 * body or stray or bool(CAPTION.match(first.text))
