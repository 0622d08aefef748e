"""Whether a percentage matches the count that is printed with it."""

import re
from collections.abc import Iterator

from figures import COUNT, DECIMAL, PEOPLE, SLACK, Check, as_counts, half_unit, places, value, whole
from notation import plain
from paper import Paper

_PART, _ALL = rf"(?P<part>{COUNT})", rf"(?P<all>{COUNT.replace('/', '')})"
_SHARE = rf"(?P<share>{DECIMAL})\s?(?:%|percent)"
_OF = r"(?:\s?/\s?| (?:out )?of (?:the |all |these )?)"
_NOUN = r"(?: (?!and\b|or\b|with\b|at\b|in\b|to\b|by\b|for\b)[A-Za-z-]+){0,3}"
_CLOSED = r"(?=\s?[)\];]|, )"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_PART}{_OF}{_ALL}{_NOUN} ?[(\[]{_SHARE}{_CLOSED}",  # 12 of 40 people (30%)
        rf"[(\[](?:n ?= ?)?{_PART}{_OF}{_ALL}[,;] {_SHARE}{_CLOSED}",  # (12/40, 30%)
        rf"{_SHARE} ?[(\[](?:n ?= ?)?{_PART}{_OF}{_ALL}{_NOUN}{_CLOSED}",  # 30% (12/40)
        rf"[(\[]{_SHARE}[,;] (?:n ?= ?)?{_PART}{_OF}{_ALL}(?=[)\]])",  # (30%, 12/40)
        rf"{_PART}{_NOUN} [(\[]{_SHARE}[)\]]{_OF}{_ALL}",  # 12 (30%) of 40
        rf"^Of (?:the |these |all )?{_ALL}[A-Za-z -]{{1,60}}, {_PART}{_NOUN} \({_SHARE}\)(?! of)",
    )
]
# These give no denominator.
_BARE_FORMS = [
    re.compile(form)
    for form in (
        rf"{_PART}{_NOUN} ?[(\[]{_SHARE}(?=\s?[)\];,])",  # 12 people (30%)
        rf"(?:[(\[]|\b[nN] ?= ?){_PART}[,;] {_SHARE}(?=[)\];,])",  # (n = 12, 30%)
        rf"{_SHARE}{_NOUN}(?: ?[(\[]|[,;] (?=[nN]))(?:[nN] ?= ?){_PART}(?=[)\];,])",  # 30% (n = 12)
        rf"{_SHARE} ?[(\[]{_PART}(?: {PEOPLE})?[)\]]",  # 30% (12)
    )
]
# With these, a percentage need not be the plain share.
NOT_PLAIN = re.compile(
    r"weighted|adjusted|standardi[sz]ed|Kaplan|cumulative|actuarial|imput|missing|hundred|thousand|million"
    r"|\b(?:about|approximately|nearly|almost|roughly|over|than|around) \d+(?:\.\d+)?\s?%"
    r"|mmHg|available data",
    re.I,
)


def fits(part: int, total: int, share: str) -> bool:
    """Rounded once or twice, or cut short."""
    return (
        total > 0
        and -1.1 * half_unit(share) - SLACK
        <= 100 * part / total - value(share)
        < 2 * half_unit(share) - SLACK
    )


def check_percentage(sentence: str, part: int, total: int, share: str) -> Check:
    exact = f"{part} of {total} is {100 * part / total:.{max(1, places(share))}f}%"
    consistent = fits(part, total, share)
    return Check("percentage", sentence, consistent, f"{exact}, and the paper gives {share}%.")


def check_percentages(paper: Paper) -> Iterator[Check]:
    rows = {line.text for grid in paper.grids for line in grid.lines}
    for passage in paper.passages:
        if "%" in passage or "percent" in passage:
            yield from _in_passage(passage, paper.sizes, is_row=passage in rows)


def _in_passage(passage: str, samples: list[int], is_row: bool) -> Iterator[Check]:
    text = as_counts(plain(passage).text)
    not_plain = NOT_PLAIN.search(passage)
    found = {match.start("share"): match for form in _FORMS for match in form.finditer(text)}
    for _, match in sorted(found.items()):
        part, total = whole(match["part"]), whole(match["all"])
        if 0 < total >= part:
            check = check_percentage(passage, part, total, match["share"])
            near = text[max(0, match.start() - 1000) : match.end() + 1000]
            others = [whole(each) for each in re.findall(COUNT, near)]
            # In "12 of the 40 women (50%)", the share may be that of the women among all.
            named = text[match.end("all") : match.start("share")].strip(" ([,;")
            of_another = named and any(each > total and fits(total, each, match["share"]) for each in others)
            # 12/28 may be men and women, and 1 200 one figure.
            misread = fits(part, part + total, match["share"]) or re.search(
                r"\d $", text[: match.start()][-2:]
            )
            doubtful = not check.consistent and (not_plain or of_another or misread)
            yield doubt(passage) if doubtful else check
    if not is_row:
        bare = {each.start("share"): each for form in _BARE_FORMS for each in form.finditer(text)}
        yield from _without_totals(passage, text, [bare[at] for at in sorted(bare.keys() - found)], samples)


def _without_totals(
    passage: str, text: str, found: list[re.Match[str]], samples: list[int]
) -> Iterator[Check]:
    """A fit with a size that the paper gives counts. A misfit may have any denominator."""
    parts = [whole(each["part"]) for each in found]
    totals = [*map(whole, re.findall(rf"{COUNT}(?! ?%)", text)[:20]), sum(parts), *samples] if found else []
    for part, match in zip(parts, found, strict=True):
        total = next((each for each in totals if fits(part, each, match["share"])), None)
        if total:
            yield check_percentage(passage, part, total, match["share"])
        else:
            yield Check("percentage", passage, None, "No denominator that fits is printed near it.")


def doubt(passage: str) -> Check:
    return Check("percentage", passage, None, "The percentage may have another denominator.")
