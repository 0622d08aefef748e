"""The report, as Markdown or JSON."""

import re
from collections import Counter
from collections.abc import Iterator

from audit import KINDS, Audit, tally
from figures import Check
from paper import one_line
from review import Review

MEANING = (
    "An inconsistency means only that printed figures do not agree with each other. A typing slip, "
    "an unstated correction or missing data can each cause one."
)
NEVER_CHECKED = (
    "Pictures, supplements, raw data and effect sizes are not checked. Figures in a form that the code "
    "does not know are not counted above."
)
CHECKS_FILE = "checks.csv"
REASONS = 6  # the commonest are shown
_MARKUP = re.compile(r"[\\`*_\[\]|~$]|<(?=[A-Za-z/!?]|[^\s<>]*@)|&(?=#?\w+;)")
_NAMES = {
    "test": "p-value",
    "table": "table total",
    "comparison": "comparison of groups",
    "interval": "confidence interval",
}


def as_markdown(done: Audit, review: Review) -> str:
    parts = [_opening(done, review), _findings(done, review), _further(review)]
    parts += [_counts(done), _gaps(done)]
    return "\n\n".join(block for part in parts for block in part)


def as_data(done: Audit, review: Review) -> dict[str, object]:
    fields = ("text", "type", "statistic", "computed_p", "consistent", "changes_decision")
    fields_too = ("degrees", "reported_p", "sentence", "note")
    others = [check for check in done.checks if check.kind != "test" and check.consistent is not None]
    return {
        "tests": [{name: getattr(test, name) for name in (*fields, *fields_too)} for test in done.tests],
        "checks": [check._asdict() for check in others],
        "findings": [
            {**check._asdict(), "model_remark": review.remarks.get(number)}
            for number, check in enumerate(done.findings, 1)
        ],
        "model_checks": [check._asdict() for check in review.checks],
        "model_summary": review.summary or None,
        "read": {
            "source": done.paper.source,
            "characters": len(done.paper.text),
            "tables": len(done.paper.tables),
        },
        "unchecked": [check._asdict() for check in done.checks if check.consistent is None],
        "limits": [*done.paper.gaps, NEVER_CHECKED, MEANING],
    }


def plain(text: str) -> str:
    """Stays text in Markdown and in a terminal, if it does not begin a line."""
    return _MARKUP.sub(r"\\\g<0>", "".join(filter(str.isprintable, one_line(text))))


def _opening(done: Audit, review: Review) -> Iterator[str]:
    checked, found = sum(check.consistent is not None for check in done.checks), len(done.findings)
    yield "# Paper audit"
    if not checked:
        yield "**Code found nothing that it could check.** That says nothing for or against the paper."
    else:
        verb = "changes" if done.decisive == 1 else "change"
        decisive = f" {done.decisive} of them {verb} a decision at .05." if done.decisive else ""
        outcome = _some(found, "inconsistency", "inconsistencies")
        yield f"**{_some(checked, 'check')} by code found {outcome}.**{decisive}"
    size = f"{_some(len(done.paper.text.split()), 'word')} and {_some(len(done.paper.tables), 'table')}"
    yield f"Read: {plain(done.paper.source)}, with {size}."
    yield (
        f"**Summary (model-written):** {plain(review.summary)}"
        if review.summary
        else "The model gave no usable summary."
    )
    if review.withheld:
        yield (
            f"Left out of the summary: {_some(review.withheld, 'sentence')} with an unsourced figure, "
            "an accusation, or too many words."
        )


def _findings(done: Audit, review: Review) -> Iterator[str]:
    if done.findings:
        yield from ("## Inconsistencies", MEANING)
    for number, check in enumerate(done.findings, 1):
        decisive = " that changes a decision" if number <= done.decisive else ""
        yield f"### {number}. A {_NAMES.get(check.kind, check.kind)}{decisive}"
        yield from (_quote(check), plain(check.detail))
        if number in review.remarks:
            yield f"Context (model-written): {plain(review.remarks[number])}"


def _further(review: Review) -> Iterator[str]:
    if review.checks:
        yield "## Further checks that the model chose"
        yield "Code did the arithmetic. That the paper's figures belong together is the model's judgement."
    for check in review.checks:
        yield _quote(check)
        yield f"**{'Consistent' if check.consistent else 'Inconsistent'}.** {plain(check.detail)}"


def _counts(done: Audit) -> Iterator[str]:
    yield "## What was checked"
    rows = [
        "| {} | {} | {} | {} |".format(name, *tally(done, kind))
        for kind, name in KINDS.items()
        if any(tally(done, kind))
    ]
    yield "\n".join(["| Figures | Checked | Inconsistent | Not checked |", "|---|--:|--:|--:|", *rows])


def _gaps(done: Audit) -> Iterator[str]:
    yield f"The saved file {CHECKS_FILE} has every check, and every passage that could not be checked."
    yield "## What could not be checked"
    reasons = Counter((check.kind, check.detail) for check in done.checks if check.consistent is None)
    if reasons:
        yield "\n".join(
            f"- **{KINDS[kind]} ({count:,}).** {plain(reason)}"
            for (kind, reason), count in reasons.most_common(REASONS)
        )
    if rest := sum(count for _, count in reasons.most_common()[REASONS:]):
        yield f"The file gives the reasons for {rest:,} more."
    yield from (*done.paper.gaps, NEVER_CHECKED)


def _quote(check: Check) -> str:
    return f"> {_quoted(check.sentence)}"


def _quoted(passage: str) -> str:
    """A table's row is shown without its bars."""
    if passage.startswith("|"):
        passage = " · ".join(filter(None, map(str.strip, passage.split("|"))))
    return f"“{plain(passage)}”"


def _some(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"
