"""The model's two tools, and the record of what they have shown it."""

from passages import Passage
from ranking import Index

ROOM = 9000  # characters of docs in one conversation, which leaves a 4,096-token model room to answer
FOUND = 3  # passages for one search, so that there is room for another


class Reading:
    def __init__(self, index: Index) -> None:
        self.shown: list[Passage] = []
        self.sought: list[Passage] = []  # the best of each of the model's searches, the latest first
        self._index = index
        self._room = ROOM

    def search(self, words: str) -> str:
        """Finds the passages of the docs that best match a few words."""
        found = self._index.search(words)[:FOUND]
        self.sought[:0] = found[:1]
        return self.show(found)

    def read(self, passage: int) -> str:
        """Gives the rest of the section that a passage is from. Pass the passage's number."""
        passages = self._index.passages
        if not 1 <= passage <= len(passages):
            raise LookupError(f"There is no passage {passage}. Give the number of one that you were shown.")
        section = passages[passage - 1].section.passages
        return self.show(sorted(section, key=lambda each: each.number < passage))

    def show(self, passages: list[Passage]) -> str:
        if not passages:
            return "No passage of the docs matches those words."
        parts, is_full = [], False
        for passage in (each for each in passages if each not in self.shown):
            part = f"Passage {passage.number}, from {passage.section.title}:\n{passage.text}"
            if len(part) > self._room:
                is_full = True
                continue
            self._room -= len(part)
            self.shown.append(passage)
            parts.append(part)
        if is_full:
            parts.append("There is no room for more passages. Answer from those that you have.")
        return "\n\n".join(parts) or "You have already been shown those passages."
