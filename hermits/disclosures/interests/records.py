"""What the sources show."""

from dataclasses import dataclass, field
from typing import Literal

YEARS_BEFORE = 3  # the ICMJE's form asks about the last 36 months

Kind = Literal["statement", "affiliation", "funder", "grant", "directorship", "payment"]


@dataclass
class Person:
    id: str
    name: str
    orcid: str
    url: str


@dataclass
class Tie:
    """One record that links the person to an organisation."""

    organisation: str
    kind: Kind
    first_year: int | None  # None where the source gives none
    last_year: int | None
    source: str
    quote: str
    url: str
    lead: bool = False  # matched by name alone, or perhaps a co-author's
    commercial: bool = True  # only these are compared
    funder_id: str = ""  # in OpenAlex

    def bears_on(self, year: int) -> bool:
        return (self.first_year or year) <= year and (self.last_year or year) >= year - YEARS_BEFORE


@dataclass
class Comparison:
    organisation: str
    named: Literal["in the statement", "perhaps in the statement", "elsewhere in the paper", "nowhere"]
    ties: list[Tie]


@dataclass
class Paper:
    title: str
    year: int
    doi: str
    url: str
    signed: str  # the person's name, as this paper prints it
    coauthors: list[str]
    statement: str = ""
    comparisons: list[Comparison] = field(default_factory=list)


@dataclass
class Findings:
    person: Person
    papers: list[Paper] = field(default_factory=list)  # those that were read
    ties: list[Tie] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
