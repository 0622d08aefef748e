"""The findings as Markdown, and the records as CSV."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import astuple, fields
from urllib.parse import quote

from interests.names import core
from interests.records import YEARS_BEFORE, Findings, Paper, Tie

CAUTION = (
    "A difference is a question to ask, and no finding against anyone. A tie may not bear on a paper, may "
    "be declared on a form or under another name, or may have begun after the paper was written. A **lead** "
    "may be a namesake's, as it matches by name alone, or a co-author's. OpenAlex can mix people up too."
)
VERDICTS = {
    "nowhere": "not named in the paper",
    "elsewhere in the paper": "named in the paper, but not in a statement",
    "perhaps in the statement": "perhaps named in the statement",
    "in the statement": "named in the statement",
}
SHOWN = 3  # records for an organisation, where it first appears


class Report(Findings):
    def __str__(self) -> str:
        return "\n\n".join(_blocks(self))


def table(ties: list[Tie]) -> str:
    out = io.StringIO()
    rows = csv.writer(out)
    rows.writerow(field.name for field in fields(Tie))
    for tie in ties:
        # A spreadsheet would run a cell that begins like a formula.
        rows.writerow(
            re.sub(r"^(?=\s*[=+@-])", "'", "" if each is None else str(each)) for each in astuple(tie)
        )
    return out.getvalue()


def _blocks(findings: Findings) -> Iterator[str]:
    yield f"# Disclosures of {_link(findings.person.name, findings.person.url)}"
    yield _summary(findings.papers)
    yield CAUTION
    yield f"Checked in full: {', '.join(findings.checked) or 'no source'}."
    if findings.unchecked:
        yield "## Unchecked, in whole or in part"
        yield "\n".join(f"- {_plain(why)}" for why in findings.unchecked)
    met: set[str] = set()
    for paper in findings.papers:
        yield from _paper(paper, met)
        met |= {core(each.organisation) for each in paper.comparisons}
    compared = {id(tie) for paper in findings.papers for each in paper.comparisons for tie in each.ties}
    others: dict[str, list[Tie]] = {}
    for tie in findings.ties:
        if id(tie) not in compared and tie.kind != "statement":
            others.setdefault(core(tie.organisation), []).append(tie)
    if others:
        yield "## Other records"
        yield "These were not compared, as they are not known to be companies, or not from those years."
        yield "\n".join(_organisation(ties, "") for ties in others.values())


def _summary(papers: list[Paper]) -> str:
    if not papers:
        return "No paper's text was read, so nothing was compared."
    absent = [
        [tie for each in paper.comparisons if each.named == "nowhere" for tie in each.ties]
        for paper in papers
    ]
    firm = sum(any(not tie.lead for tie in ties) for ties in absent)
    return (
        f"Papers read: {len(papers)}. With a statement: {sum(bool(paper.statement) for paper in papers)}. "
        f"Not naming a company that another record shows: {firm}, and {sum(map(bool, absent)) - firm} more "
        "by leads alone."
    )


def _paper(paper: Paper, met: set[str]) -> Iterator[str]:
    yield f"## {_link(paper.title, paper.url)} ({paper.year or 'undated'})"
    if paper.statement:
        yield "\n>\n".join(f"> {_plain(line)}" for line in paper.statement.splitlines())
    else:
        yield "No statement was recognised in its open text. The journal may hold one elsewhere."
    if paper.comparisons:
        yield f"Records from {paper.year - YEARS_BEFORE} to {paper.year}:"
        ordered = sorted(paper.comparisons, key=lambda each: list(VERDICTS).index(each.named))
        yield "\n".join(
            _organisation(
                each.ties, f": {VERDICTS[each.named]}", 1 if core(each.organisation) in met else SHOWN
            )
            for each in ordered
        )


def _organisation(ties: list[Tie], verdict: str, most: int = SHOWN) -> str:
    lead = " (only a lead)" if all(tie.lead for tie in ties) else ""
    lines = [f"- **{_plain(ties[0].organisation)}**{lead}{verdict}"]
    for tie in sorted(ties, key=lambda tie: tie.lead)[:most]:
        lead = "Lead: " if tie.lead else ""
        lines.append(f"  - {lead}{_link(tie.source, tie.url)}, {_years(tie)}: “{_plain(tie.quote)}”")
    if len(ties) > most:
        lines.append(f"  - {len(ties) - most} more in records.csv")
    return "\n".join(lines)


def _years(tie: Tie) -> str:
    if tie.first_year == tie.last_year:
        return str(tie.first_year or "undated")
    return " ".join(
        f"{word} {year}" for word, year in (("from", tie.first_year), ("to", tie.last_year)) if year
    )


def _link(text: str, url: str) -> str:
    return f"[{_plain(text)}]({quote(url, safe='/:%')})"


def _plain(text: str) -> str:
    return re.sub(r"[\\*_`\[\]<>#|~]|&(?=\w+;)", r"\\\g<0>", " ".join(text.split()))
