"""The results and reviews that a site lists for a hermit. docs/evidence.md describes them."""

from typing import Annotated, Any, TypedDict

from wearer.errors import Problem

# Of a review.
SCORES = range(1, 6)
MAX_TEXT = 4000
LAST_MS = 2**43


class Entry(TypedDict):
    """One evaluation or review."""

    listed: Annotated[dict[str, Any], "The site's summary of its file, from which the rest is worded."]
    headlines: Annotated[list[str], "A review's score, or that of each model."]
    text: Annotated[str, "The reviewer's words."]
    about: str


class TrackRecord(TypedDict):
    """The site's word, until an entry is verified."""

    summary: str
    results: list[Entry]
    reviews: list[Entry]
    earlier: Annotated[list[Entry], "Of earlier shells that the site still has."]
    limits: Annotated[str, "What verifying does not prove."]
    problem: Annotated[Problem | None, "Why there are no entries."]


class CitedRun(TypedDict):
    title: str
    proof: Annotated[str, "As JSON."]


class EntryToReplay(TypedDict):
    """An entry whose file bears out its summary. It is verified once each of its runs is."""

    runs: list[CitedRun]
    card: Annotated[dict[str, Any], "Says where their shell is."]
    shown: Annotated[str, "What has been shown by then."]
