"""Finds prose in narrow columns, whose short lines and stretched spaces look like a table's cells."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from wearer.inputs.documents.pdf.phrases import Phrase

_FEWEST = 8  # lines


def with_narrow_prose(phrases: list[Phrase]) -> list[Phrase]:
    """With each line of such a column as one phrase that counts as prose."""
    result: list[Phrase] = []
    for lines in _passages(phrases):
        words = sum(len(phrase.pieces) for line in lines for phrase in line)
        small = sum(line[0].pieces[0].text[0].islower() for line in lines)
        if len(lines) >= _FEWEST and words > 2 * len(lines) and small > len(lines) / 2 and _is_even(lines):
            result += [
                replace(
                    line[0], pieces=[p for each in line for p in each.pieces], right=line[-1].right, runs=True
                )
                for line in lines
            ]
        else:
            result += [phrase for line in lines for phrase in line]
    for order, phrase in enumerate(result):
        phrase.order = order
    return result


def _passages(phrases: list[Phrase]) -> Iterator[list[list[Phrase]]]:
    """Short lines that were drawn one after another, each just under the last."""
    lines: list[list[Phrase]] = []
    for phrase in phrases:
        first, last, size = (lines[-1][0], lines[-1][-1], phrase.size) if lines else (phrase, phrase, 0)
        short = phrase.right - first.left < 16 * size
        if short and abs(phrase.y - last.y) < 0.1 * size and last.right < phrase.left:
            lines[-1].append(phrase)
        elif short and 0 < phrase.y - last.y < 1.8 * size and abs(phrase.left - first.left) < 4 * size:
            lines.append([phrase])
        else:
            yield lines
            lines = [[phrase]]
    yield lines


def _is_even(lines: list[list[Phrase]]) -> bool:
    """Whether each line with wide spaces was justified: its words are spaced alike, and end at the edge."""
    edge, size = sorted(line[-1].right for line in lines)[-2], lines[0][0].size
    for line in (line for line in lines if line[1:]):
        pieces = [piece for phrase in line for piece in phrase.pieces]
        gaps = [gap for a, b in pairwise(pieces) if (gap := b.left - a.right) > 0.12 * size] or [0]
        if max(gaps) - min(gaps) > 0.3 * size or abs(line[-1].right - edge) > 0.3 * size:
            return False
    return sum(any(map(str.isalpha, line[-1].pieces[-1].text)) for line in lines) > 0.7 * len(lines)
