"""Finds the competing-interest statement in a JATS article, wherever its publisher puts it."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

SUBJECT = (
    r"(?:competing|conflicting)(?: [\w-]+){0,3} interests?|conflicts?[ -](?:of|in)(?: \w+)?[ -]interests?"
    r"|(?:declarations?|duality|disclosures?|statements?) of(?: \w+)? (?:interests?|conflicts?)"
    r"|interests? (?:disclosures?|declarations?)|potential conflicts?"
)
HEADING = re.compile(rf"(?:\S+ ){{0,5}}(?:{SUBJECT}|COI)(?: \S+){{0,4}}", re.I)
# These may head something else, such as the funding, so they count only where there is no other.
VAGUE_HEADING = re.compile(
    r"(?:authors?\S* |financial |faculty )?disclosures?(?: statements?| summary| information)?"
    r"|transparency declarations?",
    re.I,
)
DECLARING = re.compile(
    rf"\b(?:declar|report|disclos|authors?\b|no\b|none\b)[^.]{{0,80}}(?:{SUBJECT})"
    rf"|(?:{SUBJECT})[^.]{{0,40}}\b(?:none|declar)|\b(?:nothing|no [\w -]{{1,50}}) to (?:disclose|declare)",
    re.I,
)
SENTENCE = re.compile(rf"The authors? (?:declare|report)[^.]{{0,80}}(?:{SUBJECT})[^.]{{0,200}}\.")
TYPE = re.compile(r"\bcoi|conflict|competing", re.I)
HOLDERS = {"fn", "fn-group", "sec", "notes", "ack", "p", "custom-meta", "boxed-text"}
BLOCKS = {"p", "title", "label", "fn", "sec", "list-item", "tr", "meta-name"}
NOT_ITS_OWN = {"sub-article", "response", "ref"}  # reviewers declare their interests too


class Article(NamedTuple):
    statement: str
    text: str


def read(xml: str) -> Article:
    article = _parse(xml)
    # A paper may be about conflicts of interest, so its body is the last place to trust.
    around = [part for part in article if part.tag != "body"]
    body = article.findall("body")
    searches = (
        _headed(around, HEADING, typed=True),
        _headed(body, HEADING, typed=True),
        _headed([article], VAGUE_HEADING),
        _declaring([*article.iter("author-notes"), *article.iter("back"), *article.iterfind("body//ack")]),
        _declaring([last for each in body for last in each[-2:]]),
    )
    found = next(filter(None, map(list, searches)), [])
    lines = (_whose(each, article) + text for each in found if (text := _text(each)))
    whole = _text(article)
    return Article("\n".join(dict.fromkeys(lines if found else SENTENCE.findall(whole))), whole)


def _parse(xml: str) -> Element:
    # The DTD, which is not fetched, defines HTML's entities.
    xml = re.sub(r"<!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?>", "", xml, count=1)
    root = fromstring(re.sub(r"&\w+;", lambda found: html.escape(html.unescape(found[0])), xml))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if (article := next(root.iter("article"), None)) is None:
        raise ValueError("not an article")
    for parent in [each for each in article.iter() if any(child.tag in NOT_ITS_OWN for child in each)]:
        parent[:] = [child for child in parent if child.tag not in NOT_ITS_OWN]
    for paragraph in list(article.iter("p")):
        _split(paragraph)
    return article


def _split(paragraph: Element) -> None:
    """One paragraph may run on through the funding, the statement and more, each after a bold heading."""
    starts = [
        at for at, each in enumerate(paragraph) if each.tag == "bold" and (each.text or "").endswith(":")
    ]
    if len(starts) > 1:
        parts = [Element("p") for _ in starts]
        for part, (start, end) in zip(parts, pairwise([*starts, len(paragraph)]), strict=True):
            part.extend(paragraph[start:end])
        paragraph[starts[0] :] = parts


def _headed(elements: list[Element], heading: re.Pattern[str], typed: bool = False) -> Iterator[Element]:
    for at, element in enumerate(elements):
        if element.tag not in HOLDERS:
            yield from _headed(list(element), heading, typed)
        elif heading.fullmatch(title := _heading(element)) or (typed and _is_typed(element)):
            if element.tag == "fn-group" and not element.findall("p"):
                yield from element  # each note may be another author's
            else:
                yield element
            if title == _text(element).strip(" .:"):  # a heading alone, with its text in what follows
                yield from takewhile(lambda each: not _heading(each), elements[at + 1 :])
        elif element.tag != "p" or element.find(".//p") is not None:
            yield from _headed(list(element), heading, typed)


def _is_typed(element: Element) -> bool:
    return any(TYPE.search(value) for name, value in element.items() if name.endswith("-type"))


def _heading(element: Element) -> str:
    if element.tag != "p":
        titles = [_text(each) for each in element if each.tag in ("title", "label", "meta-name")]
        return titles[-1].strip(" .:") if titles else ""
    if len(element) and element[0].tag in ("bold", "italic", "sc") and not (element.text or "").strip():
        return _text(element[0]).strip(" .:")
    run_in = re.match(r"([^:.]{1,60}):", " ".join((element.text or "").split()))
    return run_in[1].strip() if run_in else ""


def _declaring(parts: list[Element]) -> Iterator[Element]:
    return (each for part in parts for each in part.iter("p") if DECLARING.search(_text(each)))


def _whose(note: Element, article: Element) -> str:
    """A note such as "Is an employee of Acme" names nobody, and the list of authors points to it."""
    authors = article.findall("front//contrib[@contrib-type='author']")
    names = [
        " ".join(filter(None, (author.findtext(f".//{part}") for part in ("given-names", "surname"))))
        for author in authors
        if any(note.get("id") in xref.get("rid", "").split() for xref in author.iter("xref"))
    ]
    return f"[{', '.join(names)}] " if names and all(names) and len(names) < len(authors) else ""


def _text(element: Element) -> str:
    lines = (" ".join(line.split()) for line in "".join(_pieces(element, [])).split("\0"))
    return "\n".join(filter(None, lines))


def _pieces(element: Element, pieces: list[str]) -> list[str]:
    edge = "\0" if element.tag in BLOCKS else " " if element.tag in ("td", "th", "institution") else ""
    pieces.append(edge + (element.text or ""))
    for child in element:
        _pieces(child, pieces).append(child.tail or "")
    pieces.append(edge)
    return pieces
