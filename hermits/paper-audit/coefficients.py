"""Whether a coefficient and its standard error give the printed statistic, or the printed p."""

import re
from collections.abc import Iterator

from agreement import OTHER_TEST, Span, agrees, overlap, p_of, printed_p, sizes, span, unless_misread
from columns import P_CELL, Grid
from figures import Check
from notation import NUMBER, plain, signed
from paper import Paper

_N = r"(?:[-+] ?)?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})(?![\deE]|[.,]\d| ?×)"
_NAME = (
    r"(?P<name>[bBβγ]|[Bb]eta|[Ee]st(?:imates?|\.)?|[Cc]oef(?:ficients?|f?\.?)"
    r"|[Ss]lope|[Dd]ifference|[Ee]ffect)"
)
_ERROR = r"(?:S\.?E\.?|s\.?e\.?|(?i:st(?:andar)?d\.? err(?:or|\.)?))(?: ?\(?[bB]\)?)?"
_PROSE = re.compile(
    rf"(?<!\w){_NAME}(?: ?± ?SE)? ?[=:] ?(?P<b>{_N})(?:[,; (]{{1,3}}{_ERROR} ?[=:]?| ?(?P<sign_only>±)) ?"
    rf"(?P<error>{_N})\)?(?: SE)?"
    r"(?:[,; ]{1,2}9\d ?% CI[ :=]{0,3}[(\[][^()\[\]]{1,30}[)\]])?"
    rf"(?:[,; ]{{1,2}}[tzZ] ?(?:\([\d.,]{{1,9}}\))? ?= ?(?P<statistic>{_N}))?"
    rf"(?:[,; ]{{1,2}}[pP] ?(?P<sign>[=<>≤≥]) ?(?P<value>{NUMBER}))?"
)
_CELL = re.compile(rf"({_N})(?: ?[(±] ?({_N})\)?)?")
_STATISTIC = re.compile(r"(?:^| )[tzZ](?:[- ](?i:value|stat\w{0,6}|ratio|score))?(?: ?\(\d{1,6}\))?$")
_SPARE = 1.05  # for figures that were rounded twice


def check_coefficients(paper: Paper) -> Iterator[Check]:
    for passage in paper.passages:
        text = plain(passage).text
        other_test = paper.corrects_p or bool(OTHER_TEST.search(text))
        for found in _PROSE.finditer(text):
            if found["statistic"] or found["value"]:
                p = found if found["value"] else None
                figures = found["b"], found["error"], found["statistic"]
                check = _judged(passage, found["name"], *figures, p, other_test)
                if check.consistent or not found["sign_only"]:  # ± may lead something else than an error
                    yield check
    for grid in paper.grids:
        other_test = paper.corrects_p or bool(OTHER_TEST.search(grid.around))
        for place in range(1, len(grid.own)):
            yield from unless_misread(list(_in_column(grid, place, other_test)))


def _in_column(grid: Grid, place: int, other_test: bool) -> Iterator[Check]:
    name = re.search(rf"(?:^| ){_NAME}(?: ?\([bBβ]\))?(?P<both> ?[(±] ?{_ERROR}\)?)?$", grid.own[place])
    after = grid.own[place + 1 : place + 6]
    if not name or not after or not (name["both"] or re.search(rf"(?:^| ){_ERROR}$", after[0])):
        return
    p_at = next((at for at in range(place + 1, place + 6) if grid.is_p(at)), None)
    statistic_at = next((at for at, own in enumerate(after, place + 1) if _STATISTIC.search(own)), None)
    if statistic_at and p_at and statistic_at > p_at + 1:
        statistic_at = None  # it is the next model's
    for line in grid.lines:
        if cell := _CELL.fullmatch(line.cells[place]):
            error = cell[2] if name["both"] else line.cells[place + 1].strip("()")
            statistic = re.fullmatch(_N, line.cells[statistic_at]) if statistic_at else None
            p = P_CELL.fullmatch(line.cells[p_at]) if p_at else None
            if error and re.fullmatch(_N, error) and (statistic or p):
                yield _judged(
                    line.text,
                    name["name"],
                    cell[1],
                    error,
                    statistic[0] if statistic else None,
                    p,
                    other_test,
                )


def _judged(
    passage: str,
    name: str,
    b: str,
    error: str,
    statistic: str | None,
    p: re.Match[str] | None,
    other_test: bool,
) -> Check:
    top, bottom = sizes(span(signed(b))), sizes(span(signed(error)))
    ratio = Span(top.low / bottom.high, top.high / max(bottom.low, 1e-12))
    verdict: bool | None = None
    given = statistic
    if statistic:
        verdict = overlap(Span(ratio.low / _SPARE, ratio.high * _SPARE), sizes(span(signed(statistic))))
    elif p:
        given = f"p {p['sign'] or '='} {p['value']}"
        verdict = agrees(printed_p(p["sign"], p["value"]), p_of(ratio))
        # With few degrees of freedom, a large ratio gives a large p.
        if verdict is False and (other_test or printed_p(p["sign"], p["value"]).low > p_of(ratio).high):
            verdict = None
    if not verdict and name in ("β", "beta", "Beta"):
        return Check("coefficient", passage, None, "β may be standardised, and its standard error not.")
    if verdict is None:
        return Check(
            "coefficient", passage, None, "Its p may be from another method, or few degrees of freedom."
        )
    between = f"between {ratio.low:.3g} and {ratio.high:.3g}" if bottom.low else f"at least {ratio.low:.3g}"
    return Check(
        "coefficient",
        passage,
        verdict,
        f"{b} over {error} is {between} in size, and the paper gives {given}.",
    )
