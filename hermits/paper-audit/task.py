"""Tells the name of a paper from the paper itself. Only a name is ever sent to a host."""

import re
from typing import NamedTuple

LONGEST_TITLE = 300

_PMCID = re.compile(r"(?:pmcid:?\s*|(?:https?://)?[\w.]+/\S*?)?((?:PMC|PPR)\d+)(?:[/?#.]\S*)?", re.I)
_DOI = re.compile(r"(?:doi:?\s*|((?:https?://)?[\w.]+/\S*?))?(10\.\d{4,9}(?:/|%2F)\S+)", re.I)
_RESULT = re.compile(r"[=<>≤≥]\s*[-−]?\.?\d|\d\s*%\s*[()]|\|")


class Unavailable(Exception):
    """The paper cannot be had. The message says why."""


class Lookup(NamedTuple):
    field: str  # as Europe PMC's search calls it: PMCID, EXT_ID (for a preprint), DOI or TITLE
    value: str


def by_id(name: str) -> Lookup:
    return Lookup("EXT_ID" if name.startswith("PPR") else "PMCID", name)


def lookup_in(task: str) -> Lookup | None:
    """None for a document: more than one short line, or a line that reports a result."""
    line = task.strip()
    if len(line) > LONGEST_TITLE or len(line.splitlines()) > 1:
        return None
    if line.lower().startswith("title:"):
        return Lookup("TITLE", line[6:].strip())
    if found := _PMCID.fullmatch(line):
        return by_id(found[1].upper())
    if found := _DOI.fullmatch(line):
        from urllib.parse import unquote

        doi = re.split(r"[?&#]", found[2])[0] if found[1] else found[2]
        return Lookup("DOI", unquote(doi).rstrip(".,"))
    if re.fullmatch(r"https?://\S+", line):
        raise Unavailable("That address holds no DOI or PMCID, and only Europe PMC can be reached.")
    if re.fullmatch(r"\S.*\.(?:pdf|docx?|html?|md|txt)", line, re.I):
        raise Unavailable("That is the name of a file. Drop the file on the task, or use --task-file.")
    return None if _RESULT.search(line) else Lookup("TITLE", line.strip('"“”'))
