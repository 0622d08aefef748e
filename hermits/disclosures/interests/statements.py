"""Which part of a statement is about the person, and which organisations it names."""

import re
from collections.abc import Callable, Iterator

from interests.names import (
    FILLERS,
    LEGAL_FORMS,
    TITLES,
    core,
    looks_commercial,
    looks_public,
    mentions,
    words,
)
from interests.records import Paper, Tie

Reader = Callable[[str], list[str] | None]  # the model, which gives None for no usable answer

BREAK = re.compile(r"(?<=[\w)][\w)]\.)(?<!Prof\.)(?<!Drs\.)(?<!Dr\.)(?<!St\.)\s+(?=[A-Z])|;\s+|\n")
DENIAL = re.compile(
    r"\b(?:[Nn]o|not|never|[Nn]one|[Nn]othing|[Nn]either)\b.*?(?=\b(?:but|except|than|apart)\b|$)"
)
# A clause that opens with initials or a title has a subject of its own.
SOMEONE = re.compile(r"\b(?:[Aa]uthors?|funders?|sponsors?)\b|^(?:(?:[A-Z][.-]?){2,4}|Drs?\.?|Prof\w*\.?) ")
BEFORE_A_NAME = r"(?:\b(?:from|for|of|by|with|in|at|to|and)|[,:]) (?:the )?"
CAPITALISED = r"[A-Z][\w&'’-]*(?: (?:& |of )?[A-Z][\w&'’-]*)*"
PAYING = re.compile(
    r"\b(?i:fees?|honorari\w+|consult\w+|employ\w+|shares|\w*holder|stocks?|equity|advis\w+|speak\w+"
    r"|lectur\w+|grants?|funding|support|sponsor\w*|royalties|payments?|expenses|founder|owner|contracts?)"
)
PAID_BY = re.compile(
    rf"{PAYING.pattern}(?:(?: [a-z]+){{0,5}} (?:from|for|of|by|with|in|at|to)|:) (?:the )?"
    rf"({CAPITALISED}(?:(?:,? and|,) {CAPITALISED})*)"
)
ORDINARY = (FILLERS | LEGAL_FORMS | TITLES) | set(
    """a an advisory all any author authors board boards chair chairman chief competing conflict conflicts
    consultancy consultant consulting declaration director directors editor editorial employee equity fees
    financial for from funding grant grants has have he her his holds honoraria i in interest interests is
    it member no non none other outside patent patents personal president received reports research
    royalties scientific senior she shares speaker speakers statement stock study submitted support
    these they this to travel we work""".split()
)


def declared(paper: Paper, read: Reader) -> tuple[list[Tie], bool]:
    """The ties that the paper's statement gives the person, and whether the model failed to help."""
    authors = [paper.signed, *paper.coauthors]
    clauses = [
        (clause, affirmed, is_doubtful)
        for clause, is_doubtful in _about_the_person(paper)
        if _organisations(affirmed := DENIAL.sub("", re.sub(r"^\[.*?\]", "", clause)), [], authors)
        or PAYING.search(affirmed)
    ]
    picked = read("\n".join(clause for clause, *_ in clauses)) if clauses else []
    ties, year = [], paper.year or None
    for clause, affirmed, is_doubtful in clauses:
        payers = re.findall(CAPITALISED, ", ".join(PAID_BY.findall(affirmed)))
        for name in _organisations(affirmed, picked or [], authors):
            # A word with a capital may as well be a place or a drug.
            is_plain = name in payers or looks_commercial(name)
            is_picked = not is_plain and core(name) in map(core, picked or [])
            source = f"Statement in “{paper.title}”" + (", as the model read it" if is_picked else "")
            is_company = (is_plain or is_picked) and not looks_public(name)
            ties.append(
                Tie(name, "statement", year, year, source, clause, paper.url, is_doubtful, is_company)
            )
    return ties, picked is None


def _about_the_person(paper: Paper) -> Iterator[tuple[str, bool]]:
    """Each such clause, and whether it may be a co-author's."""
    theirs = is_doubtful = not paper.coauthors
    for clause in BREAK.split(paper.statement):
        others = any(mentions(clause, name) for name in paper.coauthors)
        if not paper.coauthors:
            is_doubtful = False
        elif mentions(clause, paper.signed):
            theirs, is_doubtful = True, others
        elif not others and re.search(r"\b(?:All|Both|The)(?: the)? authors\b", clause):
            theirs = is_doubtful = True
        elif others or SOMEONE.search(clause):
            theirs = False
        elif clause[:1].isupper() and not re.match(r"(?:He|She|His|Her)\b", clause):
            is_doubtful = True  # a new sentence, which may have left them
        if theirs:
            yield clause, is_doubtful


def _organisations(clause: str, picked: list[str], authors: list[str]) -> list[str]:
    """The model can only add to what code finds, and only words that stand where a name would."""
    found = re.findall(rf"{BEFORE_A_NAME}({CAPITALISED})", clause)
    for name in picked:
        is_new = not any(core(each) in core(name) or core(name) in core(each) for each in found)
        stands = re.search(rf"{BEFORE_A_NAME}{re.escape(name)}(?:[,.]| and|$)", clause)
        if is_new and stands and len(name.split()) <= 6:
            found.append(name)
    return [
        name
        for name in dict.fromkeys(found)
        if len(name) > 1
        and set(words(name)) - ORDINARY
        and not any(mentions(name, each) or each.startswith(name) for each in authors)
    ]
