"""Whether groups add up to their sample, and exclusions lead to the final sample."""

import re
from collections.abc import Iterator

from columns import Table
from figures import COUNT, GROUP_SIZE, PEOPLE, Check, in_digits, some_add_up, whole
from paper import Paper
from totals import check_sum

KIND = "sample size"
_SAMPLE = re.compile(rf"({COUNT})(?: (?!of\b|and\b)[A-Za-z-]+){{0,2}} {PEOPLE}\b|\bN ?= ?({COUNT})")
_SEX = r"(?:women|men|females?|males?|girls|boys)"
_SEXES = re.compile(
    rf"\)? ?[(,;:] ?({COUNT}) {_SEX}(?:,|;|,? and) ({COUNT}) {_SEX}(?=[).;]|, [Ma-z]+ ?(?:=|age))"
)
_OTHER_SEX = re.compile(
    r"binary|gender|\bsex\b|\bother|declin|disclos|prefer|report|unknown|specif|remain", re.I
)
_ASSIGNED = re.compile(r"\b(?:assigned|allocated|randomi[sz]ed|divided|split)\b")
_GROUP = re.compile(rf"\bn ?= ?({COUNT})")
_LOST = re.compile(r"exclu|remov|withdr[ae]w|drop|\blost\b|discard", re.I)
_COUNTED = re.compile(
    rf"(?:excluded|removed|excluding|removing) {COUNT} (?:{PEOPLE}|for|who|because)"
    rf"|{COUNT} (?:{PEOPLE} |of them )?(?:(?:were|was|had to be) (?:excluded|removed)|withdrew|dropped out)",
    re.I,
)
_NOT_PARTS = re.compile(
    r"\b(?:each|per|both|including|such as|remain\w*|the rest|others?|clusters?|schools|sites)\b"
)
_FINAL = re.compile(
    rf"(?:leaving|final sample(?: size)?(?: \(| of| was| comprised| consisted of| included))"
    rf"(?: a (?:final sample|total|sample) of)? ?(?:[Nn] ?= ?)?({COUNT})(?! ?%)"
)
_RECRUITED = re.compile(r"recruit|enrol|took part|participated|tested|screened|initial|^Of\b", re.I)
_ALL = re.compile(r"total|overall|all\b", re.I)


def check_sample_sizes(paper: Paper) -> Iterator[Check]:
    for paragraph in paper.paragraphs:
        if re.search(rf"{PEOPLE}|[nN] ?=", " ".join(paragraph)):
            plain = [in_digits(sentence) for sentence in paragraph]
            for place in range(len(paragraph)):
                for rule in (_sexes, _groups, _exclusions):
                    yield from rule(paragraph, plain, place)
    for table in paper.tables:
        yield from _header(table)


def _sexes(paragraph: list[str], plain: list[str], place: int) -> Iterator[Check]:
    for sample in _SAMPLE.finditer(plain[place]):
        if sexes := _SEXES.match(plain[place], sample.end()):
            parts, total = list(sexes.groups()), sample[1] or sample[2]
            short = sum(map(whole, parts)) < whole(total)
            near = " ".join(plain[place : place + 2])
            # One or two may have given another answer, or none.
            few = whole(total) - sum(map(whole, parts)) <= whole(total) / 50
            doubt = "hundred" in near or (short and (few or _OTHER_SEX.search(near) or _LOST.search(near)))
            yield _added(paragraph[place], parts, total, "By sex, ", bool(doubt))


def _groups(paragraph: list[str], plain: list[str], place: int) -> Iterator[Check]:
    parts = _GROUP.findall(plain[place])
    if len(parts) < 2 or not _ASSIGNED.search(plain[place]):
        return
    for first in range(place, max(place - 2, -1), -1):
        before = " ".join(plain[first : place + 1]).partition(" n =")[0]
        if totals := [found[1] or found[2] for found in _SAMPLE.finditer(_GROUP.split(before)[0])]:
            sizes, near = list(map(whole, parts)), " ".join(plain[first:])
            total = next((each for each in totals if whole(each) == sum(sizes)), totals[-1])
            doubt = (
                len(totals) > 1
                or "hundred" in near
                or whole(total) <= max(sizes)
                or some_add_up(sizes, whole(total))
                or _NOT_PARTS.search(plain[place])
                or _LOST.search(near)
            )
            yield _added(" ".join(paragraph[first : place + 1]), parts, total, "By group, ", bool(doubt))
            return


def _exclusions(paragraph: list[str], plain: list[str], place: int) -> Iterator[Check]:
    if not (final := _FINAL.search(plain[place])):
        return
    for first in range(place, max(place - 4, -1), -1):
        text = " ".join([*plain[first:place], plain[place][: final.start()]])
        start = _SAMPLE.search(text)
        if start and _RECRUITED.search(plain[first]) and whole(start[1] or start[2]) >= whole(final[1]):
            break
    else:
        return
    if start is None or not (verb := _LOST.search(text, start.end())):
        return
    began, left = whole(start[1] or start[2]), whole(final[1])
    between = re.sub(r"\([^()]*\b(?:women|men|females?|males?)\b[^()]*\)", "", text[start.end() :])
    lost = [whole(each) for each in re.findall(rf"({COUNT})(?! ?%|-)", between)]
    quoted = " ".join(paragraph[first : place + 1])
    # Several figures may be reasons, thresholds or overlapping counts, and a reason may have no figure.
    lone = len(lost) == 1 == len(_LOST.findall(text)) and not re.search(
        r"hundred|\b(?:and|also|replac\w+)\b", text[verb.end() :]
    )
    if lost and some_add_up(lost, began - left):
        yield Check(KIND, quoted, True, f"{began} less {began - left} excluded is {left}.")
    elif lone and _COUNTED.search(between):
        yield Check(
            KIND,
            quoted,
            False,
            f"{began} less {lost[0]} excluded is {began - lost[0]}, and the paper gives {left}.",
        )
    else:
        yield Check(KIND, quoted, None, "It is not clear how many were excluded in all.")


def _header(table: Table) -> Iterator[Check]:
    for row in table.rows[:1]:
        sizes = [(bool(_ALL.match(cell)), size[1]) for cell in row.cells if (size := GROUP_SIZE.search(cell))]
        totals, parts = [n for is_all, n in sizes if is_all], [n for is_all, n in sizes if not is_all]
        if len(totals) == 1 and len(parts) > 1:
            doubt = some_add_up(list(map(whole, parts)), whole(totals[0])) or re.search(
                r"missing|unknown|overlap|exclu|not shown|subgroup|subset|both", table.around, re.I
            )
            yield _added(row.text, parts, totals[0], "By group, ", bool(doubt))


def _added(sentence: str, parts: list[str], total: str, what: str, doubt: bool) -> Check:
    check = check_sum(KIND, sentence, parts, total, what, rounded=False)
    if doubt and not check.consistent:
        return Check(KIND, sentence, None, "The groups may overlap, or may not be the whole sample.")
    return check
