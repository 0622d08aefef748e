"""The docs as sections of short passages."""

import json
from collections import Counter

from terms import terms

PASSAGE = 700  # characters, unless one block is longer
HEADING_WEIGHT = 2


class Section:
    def __init__(self, title: str, link: str) -> None:
        self.title, self.link = title, link
        self.page, _, self.anchor = link.removeprefix("docs/").partition(".html#")
        self.is_opening = " › " not in title
        self.name = self.page if self.is_opening else f"{self.page}#{self.anchor}"
        self.purpose = ""  # of an opening: what the docs' contents say that its page is for
        self.passages: list[Passage] = []


class Passage:
    def __init__(self, number: int, section: Section, text: str) -> None:
        self.number, self.section, self.text = number, section, text
        self.counts = Counter(terms(text) + terms(section.title) * HEADING_WEIGHT)


def load(folder: str = ".") -> list[Section]:
    parts = json.loads(_read(f"{folder}/sections.json"))
    purposes = {page: purpose for part in parts for page, purpose in part.get("purposes", {}).items()}
    sections, number = [], 0
    for part in parts:
        section = Section(part["title"], part["link"])
        section.purpose = purposes.get(f"{section.name}.html", "")
        for text in _joined(part["blocks"]):
            number += 1
            section.passages.append(Passage(number, section, text))
        # A list of other pages answers nothing itself.
        if section.passages and (section.is_opening or "purposes" not in part):
            sections.append(section)
    return sections


def everyday_phrases(folder: str = ".") -> dict[str, list[str]]:
    """What a newcomer might call each subject, by the docs' words for it."""
    lines = (line.partition(" = ") for line in _read(f"{folder}/everyday.txt").splitlines())
    return {words: phrases.split(", ") for words, _, phrases in lines if phrases and words[0] != "#"}


def _read(path: str) -> str:
    with open(path, encoding="utf-8") as file:  # noqa: PTH123 (pathlib is slow to import)
        return file.read()


def _joined(blocks: list[str]) -> list[str]:
    texts: list[str] = []
    for block in blocks:
        # Code stays with the sentence that introduces it.
        if texts and len(texts[-1]) + len(block) <= PASSAGE * (2 if block.startswith("```") else 1):
            texts[-1] += f"\n\n{block}"
        else:
            texts.append(block)
    return texts
