"""Finds the tests in a sentence: each statistic, its degrees of freedom, and the p that belongs to it.

Every repeat in these patterns is bounded, so that the time grows in step with the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import degrees
from distributions import TestType
from notation import NUMBER, THOUSANDS, Figure, figure, plain

SYMBOL = (
    r"(?:(?P<chi2>(?:[Δ∆] ?)?(?:[χX](?= ?\d{1,4}\^2)|(?:χ|(?i:chi|khi)-?|[Xx]) ?\^? ?2|χ(?= ?[\d(])"
    # What is left of the letter when a PDF's Greek font is misread or dropped.
    r"|(?P<damaged>[cvw]\^?2(?= ?\(| ?= ?[\d.]{1,9}, d\.?f)|(?<![\w.^)])\^?2(?=\())"
    r"|(?i:chi[- ]{0,2}sq(?:uared?|r|\.)?|[xχ][- ]squared?))(?: ?(?i:diff|change|SB|LR|Wald|Yates))?)"
    r"|(?P<F>[Δ∆]?F(?:'?s|[a-z]{2,12}(?= ?\(\d)| change)?|f(?= ?\(\d{1,3}, ?\d))"
    r"|(?P<t>[tT](?:'?s| ?(?i:welch|paired|diff|obs|ind))?)"
    r"|(?P<r>r(?:pb|xy| ?(?i:pearson|partial))?|R(?= ?[(=]))"
    r"|(?P<z>[zZ](?:s|(?P<label>[A-Z]{2,5}))?))"
    r"(?:[- ](?i:values?|statistics?|stat|scores?|ratio|test)){0,2}"
)
_OTHER = r"(?P<other>r ?[sS]|r's|rho|ρ|τ-?b?|tau(?:-?b)?|[UWHQDJ]|Q[a-zA-Z]{1,7}(?= ?\()|G\^?2)"
_STATISTIC = re.compile(
    rf"(?<![^\W\d])(?<![/'])(?:{_OTHER}|{SYMBOL})"
    r"(?:(?: ?[12])? ?[(\[] ?(?P<brackets>[^()\[\]]{1,48})[)\]](?:\^?2)?"
    r"| ?(?P<subscript>\d[\d.]{0,9}(?: ?[,;] ?\d[\d.]{0,9}){0,2})(?:\^2)?"
    r"|,? (?P<worded>(?:with )?\d{1,6} ?d\.?f\.?|df ?= ?\d{1,6}))?"
    rf"\|? ?(?P<sign>[=<>≤≥]) ?(?P<minus>[-+±] ?)?(?P<value>{NUMBER})"
)
P_NAME = (
    r"(?:[pP](?:'?s|[- ]?(?i:val(?:ues?)?))?|[sS]ig\.?)"
    r"(?:[- ]?\(?(?i:(?:un)?corr|(?:un)?adj|bonf|holm|tukey|fdr|fwe|gg|hf|perm|exact|one|two|[12]-"
    r"|het|trend|interaction)"
    r"[a-zA-Z.-]{0,12}\)?)?"
)
_P = re.compile(
    # The p of partial eta squared is a subscript.
    rf"(?<![^\W\d])(?<![ηω]2)(?<![ηω]2 )(?<![ηω]\^2)(?<![ηω]\^2 )(?<![ηω] )(?<![ηω] 2 )(?<![Ee]ta2)"
    rf"(?:{P_NAME} ?(?P<sign>= ?[<>]|[=<>≤≥:]|(?<=value )(?:of|was)) ?"
    rf"(?P<value>{NUMBER})(?P<percent> ?%)?"
    r"|(?:[pP]s? ?[=:,]? ?)?(?P<ns>(?i:n\. ?s\b\.?|ns\b))(?! ?[=<>]))"
)
_LINKS = re.compile(
    r"(?:\W|\d|\b(?:and|with|on|at|all|both|a|an|the|to|of|one|two|tailed|sided|tail|test|un|d|f|df|n"
    r"|degrees?|freedom|(?:un)?corrected|(?:un)?adjusted|correction|exact|ms|s|bonferroni|holm|tukey|fdr"
    r"|greenhouse|geisser|huynh|feldt|gg|hf|ci|confidence|interval)\b)*+",
    re.IGNORECASE,
)
_LABELLED = re.compile(
    r"(?:[^ =<>]+ ){0,3}[^ =<>]* ?[=<>≤≥:] ?[-+]? ?(?:[\d.].*)?"
    r"|.{0,24}\b(?:CIs?|HDI)(?:95)?\b[^a-z]*(?:to.*)?"
)
_COUNT = r"(?i:d\.?f\.?|n) ?= ?\d{1,9}(?:(?:[.,]|, )\d{1,9}+(?! ?%)){0,3}"
_STATED_AFTER = re.compile(rf"[,; (\[]{{1,3}}{_COUNT}")
_STATED_BEFORE = re.compile(rf"\b{_COUNT}[,;: ]{{1,3}}$")
_TRAILING = re.compile(r" ?\((\d{1,6}(?:, ?\d{1,6})?)\)")
_PLACE = re.compile(r"MNI|Talairach|coordinate|slice|redshift")
_AFTER_Y = re.compile(r"\b[yY] ?= ?[-+]? ?[\d.]{1,6}(?: ?mm)?[,; ]{1,3}(?:and )?$|[yY][,/] ?$")
_UNIT = re.compile(r" ?(?:%|°|(?:[mcµμ]m|[mµμ]?s|sec|min|h|hours?|days?|weeks?|months?|years?)\b)")
_RANKS = re.compile(r"Spearman|Kendall")
_LONGEST_GAP = 160

_UNSURE_P = "It is not clear that this p belongs to this statistic."


@dataclass(frozen=True)
class ReportedP:
    text: str
    sign: str  # =, <, > or ns
    figure: Figure


@dataclass(frozen=True)
class Reported:
    text: str
    start: int  # in the sentence
    type: TestType | None  # None for a statistic that is not recomputed
    sign: str
    statistic: Figure
    degrees: list[degrees.Degrees]  # each possible reading
    p: ReportedP | None
    is_approximate: bool  # a test of ranks, whose p has several methods
    doubt: str  # why this reading may be wrong, so that a misfit must not be held against the paper


def find(sentence: str) -> list[Reported]:
    return _Finder(sentence).results() if re.search(r"\d", sentence) else []


def has_p(text: str) -> bool:
    """Whether plain text gives a p, other than as the threshold of significance."""
    return any(p["sign"] == "=" for p in _P.finditer(text))


def type_of(symbol: re.Match[str]) -> TestType | None:
    types: tuple[TestType, ...] = ("t", "F", "chi2", "r", "z")
    return next((type for type in types if symbol[type]), None)


def _type_of_other(found: re.Match[str]) -> TestType | None:
    """Q, G² and H follow chi-squared, and Spearman's rho is tested as r is."""
    if re.fullmatch(r"r ?[sS]|rho|ρ", found["other"]):
        return "r"
    return "chi2" if found["other"][0] in "QGH" else None


def _sign(printed: str) -> str:
    return {"<": "<", "≤": "<", ">": ">", "≥": ">"}.get(printed[-1], "=")


def _joins(gap: str) -> bool:
    """Whether only punctuation, effect sizes and the like stand between two parts of a result."""
    if len(gap) > _LONGEST_GAP or re.match(
        r"(?:[. ]{1,2}| and -?)[\d.]{2,}(?![\d.%]| ?%| ?d)|\. | \d+ \.", gap
    ):
        return False
    depth, closed = 0, False
    for piece in re.split(r"([()\[\]]|[,;|])", gap):
        depth += (piece in ("(", "[")) - (piece in (")", "]"))
        if closed and re.search(r"[\w(\[]", piece):
            return False
        closed = closed or depth < 0
        if not (
            _LINKS.fullmatch(piece)
            or _LABELLED.fullmatch(piece.strip())
            or re.fullmatch(r" ?\S{1,4} ?", piece)
        ):
            return False
    return True


class _Finder:
    def __init__(self, sentence: str) -> None:
        self.sentence = sentence
        reduced = plain(sentence)
        self.text, self.offsets = reduced.text, reduced.offsets
        self.about_places = bool(_PLACE.search(self.text))
        self.about_ranks = bool(_RANKS.search(self.text))
        self.about_pearson = "Pearson" in self.text
        self.gives_p = bool(_P.search(self.text))

    def results(self) -> list[Reported]:
        marks = self._marks()
        results = []
        for run in self._runs(marks):
            p_first = marks[run[0]].re is _P and marks[run[-1]].re is _STATISTIC
            for at in run:
                if marks[at].re is _STATISTIC and (result := self._result(marks, at, run, p_first)):
                    results.append(result)
        return results

    def _marks(self) -> list[re.Match[str]]:
        """The statistics and the p-values, in order."""
        statistics = [found for found in _STATISTIC.finditer(self.text) if not self._is_lookalike(found)]
        if not statistics:
            return []
        marks: list[re.Match[str]] = []
        for mark in sorted([*statistics, *_P.finditer(self.text)], key=re.Match.start):
            if marks and mark.start() < marks[-1].end():
                continue
            follows = bool(marks) and self._joined(marks[-1], mark)
            if follows and mark.re is _P and marks[-1].re is _P and marks[-1]["ns"]:
                marks.pop()  # in "ns, p = .31", the figure says more
            if not (follows and marks and marks[-1].re is _STATISTIC and self._is_effect_size(mark)):
                marks.append(mark)
        return marks

    def _joined(self, first: re.Match[str], second: re.Match[str]) -> bool:
        if first.re is _P and self.text.startswith((")", "]"), first.end()):
            return False
        return second.start() - first.end() <= _LONGEST_GAP and _joins(
            self.text[first.end() : second.start()]
        )

    def _is_effect_size(self, mark: re.Match[str]) -> bool:
        if mark.re is _P or mark["brackets"] or mark["subscript"]:
            return False
        return bool(mark["r"]) or mark["other"] in ("D", "W", "rs")

    def _is_lookalike(self, found: re.Match[str]) -> bool:
        """A coordinate, a time, R squared or a function's value."""
        if _UNIT.match(self.text, found.end()):
            return True
        if found["brackets"] and not re.search(r"\d", found["brackets"]):
            return True
        if found["z"]:
            before = self.text[max(0, found.start() - 24) : found.start()]
            is_effect_size = re.search(r"\bd $", before)
            return bool(is_effect_size or _AFTER_Y.search(before)) or (
                self.about_places and found["value"].isdigit()
            )
        return bool(found["r"] or found["F"]) and found["subscript"] == ("2" if found["r"] else "1")

    def _runs(self, marks: list[re.Match[str]]) -> Iterator[range]:
        """Stretches in which statistics and p-values alternate, with no prose between them."""
        start = 0
        for at, (first, second) in enumerate(pairwise(marks), 1):
            if first.re is second.re or not self._joined(first, second):
                yield range(start, at)
                start = at
        if marks:
            yield range(start, len(marks))

    def _result(self, marks: list[re.Match[str]], at: int, run: range, p_first: bool) -> Reported | None:
        found, doubt = marks[at], ""
        other = at - 1 if p_first else at + 1
        if other not in run:
            near = other < len(marks) and marks[other].start() - found.end() <= _LONGEST_GAP
            other, doubt = (other if near and marks[other].re is _P else at), _UNSURE_P
        elif at == run[0] > 0 and self._share_a_list(marks[at - 1], found):
            doubt = _UNSURE_P
        p = marks[other] if other != at else None
        first, last = min(at, other), max(at, other)
        start, end = marks[first].start(), marks[last].end()

        type = type_of(found) or _type_of_other(found)
        by_ranks = found["other"] == "H" or (
            type == "r" and (bool(found["other"]) or self._is_by_ranks(found))
        )
        if type == "r" and "Kendall" in self.text and not found["other"] and by_ranks:
            type = None
        readings: list[degrees.Degrees] = [()] if type == "z" else []
        if type and type != "z":
            earliest = marks[first - 1].end() if first else 0
            latest = marks[last + 1].start() if last + 1 < len(marks) else len(self.text)
            readings, start, end = self._degrees(type, found, start, end, earliest, latest)
        if not self._is_result(found, readings, p if other in run else None) and not self._may_be_test(found):
            return None

        # In "F = 1,234", the way in which p is printed tells what the comma means.
        groups = type in ("F", "chi2") and p is not None and "." in (p["value"] or "")
        size = figure(found["value"], comma_groups=groups)
        if groups and THOUSANDS.fullmatch(found["value"]):
            doubt = doubt or "The comma in the statistic may mark decimals or thousands."
        negative = (found["minus"] or "").startswith("-")
        if self.text.startswith(")", end) and self.text.count("(", start, end) > self.text.count(
            ")", start, end
        ):
            end += 1
        return Reported(
            text=self._printed(start, end),
            start=self._start(start),
            type=type,
            sign=_sign(found["sign"]),
            statistic=Figure(-size.value if negative else size.value, size.slack),
            degrees=readings,
            p=self._reported_p(p) if p else None,
            is_approximate=by_ranks,
            doubt=doubt or self._doubt(found, self.text[start:end]),
        )

    def _share_a_list(self, earlier: re.Match[str], found: re.Match[str]) -> bool:
        """As in "t(9) = 2.1 and t(9) = 3.0, p = .07 and .01"."""
        if earlier.re is _P or type_of(earlier) != type_of(found) or earlier["sign"] != "=":
            return False
        return self._joined(earlier, found)

    def _may_be_test(self, found: re.Match[str]) -> bool:
        """Prose may part a statistic from its p. It is then listed, even if it cannot be checked."""
        may_count = found["value"].isdigit() and found["other"] != "U"  # as in "at time t = 3"
        return not may_count and self.gives_p

    def _is_by_ranks(self, found: re.Match[str]) -> bool:
        before = self.text[max(0, found.start() - 30) : found.start()]
        return self.about_ranks and (not self.about_pearson or bool(_RANKS.search(before)))

    def _is_result(
        self, found: re.Match[str], readings: list[degrees.Degrees], p: re.Match[str] | None
    ) -> bool:
        """A bare `t = 3` could be anything."""
        if p:
            return bool(readings or p["value"] or not found["value"].isdigit())
        if found["other"] or found["z"]:
            return False
        if found["subscript"] and not found["chi2"] and found["value"].isdigit() and not found["F"]:
            return False
        return bool(readings or "χ" in found[0] or (found["F"] and found["sign"] == "<"))

    def _degrees(
        self, type: TestType, found: re.Match[str], start: int, end: int, earliest: int, latest: int
    ) -> tuple[list[degrees.Degrees], int, int]:
        """The readings, and the result's span, widened if they stand just outside it."""
        own = found["brackets"] or found["subscript"] or found["worded"]
        if own and (readings := degrees.in_brackets(type, own)):
            return readings, start, end
        if readings := degrees.stated(
            type, f"{self.text[start : found.start()]} | {self.text[found.end() : end]}"
        ):
            return readings, start, end
        trailing = _TRAILING.match(self.text, found.end())
        if trailing and (readings := degrees.in_brackets(type, trailing[1])):
            return readings, start, end
        after = _STATED_AFTER.match(self.text, end, min(latest, end + 60))
        if after and (readings := degrees.stated(type, after[0])):
            return readings, start, after.end()
        before = _STATED_BEFORE.search(self.text, max(earliest, start - 40), start)
        if before and (readings := degrees.stated(type, before[0])):
            return readings, before.start(), end
        return [], start, end

    def _doubt(self, found: re.Match[str], whole: str) -> str:
        if found["subscript"] and (found["t"] == "T" or (found["t"] and found["subscript"] in ("1", "2"))):
            return "The subscript may name a time or an analysis, and not degrees of freedom."
        if found["other"] in ("rs", "r s"):
            return "" if self.about_ranks else "The s may mark a plural, and not Spearman's rho."
        if found["other"] and (found["subscript"] or "," in (found["brackets"] or "").partition("N")[0][:-2]):
            return "The figures with it may not be the degrees of freedom of this test."
        if found["label"]:
            return "The letters after z may name a standardised measure, and not a test."
        if found["damaged"] and not found["damaged"][0].isalpha():
            return "Its symbol is missing, so it may not be chi-squared."
        if not found["brackets"] and not found["z"] and _TRAILING.match(self.text, found.end()):
            return "The figure in brackets may not be its degrees of freedom."
        if found["r"] == "R":
            return "R may be a multiple correlation, whose p depends on the number of predictors."
        if (
            found["r"]
            and not found["brackets"]
            and "artial" in self.text[max(0, found.start() - 40) : found.end()]
        ):
            return "The p of a partial correlation depends on the number of covariates."
        if found["chi2"] and re.search(r"\bSE\b", whole):
            return _UNSURE_P
        return _UNSURE_P if "RMSEA" in whole or re.match("[pP].*;.*:", whole) else ""

    def _reported_p(self, p: re.Match[str]) -> ReportedP:
        text = self._printed(p.start(), p.end())
        if p["ns"]:
            return ReportedP(text, "ns", Figure(0.05, 0))
        size, scale = figure(p["value"]), 100 if p["percent"] else 1
        # A bare 0 or 1 is what a program prints after rounding to a few places.
        slack = 0.005 if p["value"] in ("0", "1") and scale == 1 else size.slack
        return ReportedP(text, _sign(p["sign"]), Figure(size.value / scale, slack / scale))

    def _printed(self, start: int, end: int) -> str:
        return self.sentence[self._start(start) : self.offsets[end - 1] + 1]

    def _start(self, start: int) -> int:
        """Where this is in the sentence as printed, with the mark that opens its italics."""
        at = self.offsets[start]
        before = self.sentence[max(0, at - 3) : at]
        return at - (len(before) - len(before.rstrip("*_")))
