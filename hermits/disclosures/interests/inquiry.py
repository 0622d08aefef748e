"""Goes through the sources. One that fails keeps what it gave, and is named as unchecked."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import hermit
from interests import companies_house, europe_pmc, open_payments, openalex
from interests.choosing import choose
from interests.comparing import compare
from interests.records import YEARS_BEFORE, Findings, Paper
from interests.statements import Reader, declared
from interests.web import Unchecked, understood

PATIENCE = 2  # statements for which the model may fail, before it is no longer asked


def inquire(task: str, most: int, read: Reader) -> Findings:
    with understood():
        who, given = choose(task)
    findings = Findings(who)
    papers: dict[str, Paper] = {}

    def add(work: openalex.Json) -> None:
        if work["id"] not in papers:
            papers[work["id"]] = openalex.paper(work, who)
            findings.ties += openalex.ties_in(work, who)

    until = given and given.get("publication_year")  # later papers say little of what was due then
    with _source(findings, "Papers in OpenAlex" + (f" up to {until}" if until else "")):
        if given:
            add(given)
        for work in openalex.works(who, until):
            add(work)
    texts = _read_papers(findings, list(papers.values()), most)
    if given and (first := papers.get(given["id"])) and first not in findings.papers:
        findings.unchecked.append(f"The paper that you gave, “{first.title}”: its text was not read.")
    _read_statements(findings, read)

    dated = [paper.year for paper in findings.papers or papers.values() if paper.year]
    years = {year - back for year in dated for back in range(YEARS_BEFORE + 1)}
    with _source(findings, "Grants in OpenAlex"):
        findings.ties += openalex.grants(who)
    with _source(findings, "Which funders are companies"):
        openalex.mark_companies(findings.ties)
    with _source(findings, "Companies House"):
        findings.ties += companies_house.appointments(who)
    with _source(findings, "Open Payments"):
        if not years:
            raise Unchecked("It is searched for the years of their papers, and none is known.")
        findings.ties += open_payments.payments(who, years)
    for paper, text in zip(findings.papers, texts, strict=True):
        paper.comparisons = compare(paper, text, findings.ties)
    return findings


def _read_papers(findings: Findings, papers: list[Paper], most: int) -> list[str]:
    texts = []
    with _source(findings, "Statements in Europe PMC"):
        for paper, name in islice(europe_pmc.open_texts(papers), most):
            try:
                with understood():
                    paper.statement, text = europe_pmc.article(name)
            except Unchecked as why:
                if why.status == 429:
                    raise
                findings.unchecked.append(f"The text of “{paper.title}”: {why}")
            else:
                findings.papers.append(paper)
                texts.append(text)
        if not papers:
            raise Unchecked("There was no paper to look up.")
        if len(texts) < len(papers):
            raise Unchecked(
                f"{len(texts)} of {len(papers)} papers were read. Only open texts are, and at most {most}."
            )
    return texts


def _read_statements(findings: Findings, read: Reader) -> None:
    failures = 0
    for paper in findings.papers:
        hermit.progress(f"Reading the statement in “{paper.title}”")
        ties, has_failed = declared(paper, read if failures < PATIENCE else lambda text: None)
        findings.ties += ties
        failures += has_failed
    if failures:
        findings.unchecked.append(
            f"The model gave no usable answer for {failures} of the statements. Code read them alone, "
            "and may have missed a company."
        )


@contextmanager
def _source(findings: Findings, name: str) -> Iterator[None]:
    hermit.progress(f"Checking: {name}")
    try:
        with understood():
            yield
    except Unchecked as why:
        findings.unchecked.append(f"{name}: {why}")
    else:
        findings.checked.append(name)
