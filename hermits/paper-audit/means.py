"""Whether a mean of whole numbers is possible for its sample size: the GRIM test."""

import math
import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache

from columns import Table
from figures import COUNT, GROUP_SIZE, SLACK, Check, half_unit, places, value, whole
from paper import Paper

_DIGITS = r"\d{1,6}\.\d{1,4}(?!\d|\s*%)"
_MEAN = re.compile(rf"(?:\bM\s*=|\b[Mm]ean(?: [a-z]+){{0,3}}? ?(?:=|was|of))\s*({_DIGITS})")
# Only a group that leads straight to its mean: another clause may be about other people.
_PEOPLE = re.compile(
    rf"({COUNT}) (?:participants|patients|students|respondents|children|adults|people)"
    r"(?=(?: (?!and\b|but\b|who\b|whose\b)[\w-]+){0,12}? \(?(?:M ?=|mean\b))"
)
_RATING = re.compile(r"\b(?:\d+|four|five|six|seven|nine|ten)[- ]point\b|Likert", re.I)
_WHOLE = re.compile(r"single[- ]item|single (?:\S+ ){0,2}(?:item|question)|whole[- ]number|\binteger", re.I)
_SEVERAL = re.compile(r"\bitems\b|(?<!single)-item|averag|composite|subscale|Cronbach|trials|raters", re.I)
# These are not plain means of whole numbers, or their n is not the one printed.
_OTHER = re.compile(
    r"\b(?:aged?|years?|ms|s|seconds|minutes|hours|times?|kg|cm|mm|missing|per|slider|analog\w*|differences?)\b"
    r"|adjusted|marginal|estimated|weighted|imput|transformed|half[- ]point",
    re.I,
)


def check_mean(sentence: str, mean: str, size: int, items: int = 1) -> Check:
    scores, digits = size * items, places(mean)
    below, above = math.floor(value(mean) * scores) / scores, math.ceil(value(mean) * scores) / scores
    of = f"{size} whole numbers" if items == 1 else f"{size} scores, each of {items} whole-number items,"
    if min(value(mean) - below, above - value(mean)) <= half_unit(mean) + SLACK:
        return Check("mean", sentence, True, f"The mean of {of} can be {mean}.")
    nearest = f"{below:.{digits}f} and {above:.{digits}f}"
    return Check("mean", sentence, False, f"The mean of {of} cannot be {mean}. The nearest are {nearest}.")


def check_means(paper: Paper) -> Iterator[Check]:
    has_scales = bool(_SEVERAL.search(paper.text))

    @cache
    def is_whole(around: str) -> bool:
        said = _WHOLE.search(around) or (_RATING.search(around) and not has_scales)
        return bool(said) and not _SEVERAL.search(around)

    is_other = cache(_OTHER.search)

    def judged(sentence: str, mean: str, size: int | None, subject: str, around: str) -> Check:
        if not size:
            return Check("mean", sentence, None, "No sample size is printed with the mean.")
        if size >= 10 ** places(mean):
            return Check("mean", sentence, None, "The sample is large enough for any such mean.")
        if is_whole(around) and not is_other(subject):
            return check_mean(sentence, mean, size)
        doubt = "It is not clear that each score is one whole number."
        if not is_other(subject) and not check_mean(sentence, mean, size).consistent:
            doubt += f" If it is, {size} of them cannot give {mean}."
        return Check("mean", sentence, None, doubt)

    for paragraph in paper.paragraphs:
        for place, sentence in enumerate(paragraph):
            around = " ".join(paragraph[max(0, place - 1) : place + 1])
            for mean, size in _in_sentence(sentence):
                yield judged(sentence, mean, size, sentence, around)
    for table in paper.tables:
        for row, mean, size, labels in _in_table(table):
            yield judged(row, mean, size, f"{labels} {table.around}", f"{labels} {table.around}")


def _in_sentence(sentence: str) -> Iterator[tuple[str, int | None]]:
    """A mean goes with the n in its own brackets, or with the n that is printed in the same order."""
    means = list(_MEAN.finditer(sentence))
    if not means:
        return
    sizes = list(GROUP_SIZE.finditer(sentence)) or list(_PEOPLE.finditer(sentence))
    order = "".join(
        kind for _, kind in sorted([(m.start(), "m") for m in means] + [(n.start(), "n") for n in sizes])
    )
    names = "".join(size[0][0] for size in GROUP_SIZE.finditer(sentence))
    in_order = order in ("nm" * len(means), "mn" * len(means)) and ("N" not in names or names == "N")
    cuts = [found.start() for found in re.finditer(r"[();]", sentence)]
    own_sizes = [
        beside[0] if len(beside := GROUP_SIZE.findall(own)) == len(_MEAN.findall(own)) == 1 else None
        for own in re.split(r"[();]", sentence)
    ]
    for place, mean in enumerate(means):
        if (piece := bisect(cuts, mean.start())) and (own_size := own_sizes[piece]):
            yield mean[1], whole(own_size)
        elif in_order:
            yield mean[1], whole(sizes[place][1])
        else:
            yield mean[1], None


def _in_table(table: Table) -> Iterator[tuple[str, str, int, str]]:
    header = table.rows[0].cells if table.rows else []
    sizes = [place for place, name in enumerate(header) if name in ("n", "N")]
    means = [place for place, name in enumerate(header) if re.match(r"(?:M|Mean)\b", name)]
    for row in table.rows[1:] if len(sizes) == 1 else []:
        if len(row.cells) == len(header) and re.fullmatch(COUNT, size := row.cells[sizes[0]]):
            for place in means:
                if mean := re.match(_DIGITS, row.cells[place]):
                    yield row.text, mean[0], whole(size), f"{row.cells[0]} {header[place]}"
