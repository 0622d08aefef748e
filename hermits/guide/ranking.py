"""The sections that bear on a question, ranked by BM25."""

from collections import Counter, defaultdict
from difflib import get_close_matches
from math import log
from typing import Generic, TypeVar

from passages import Passage, Section
from terms import is_plain, pairs, terms

RESULTS = 5
SATURATION = 1.2  # BM25's k1
SECTION_WEIGHT = 0.5  # a passage seldom repeats what its section is about
SUBJECT_WEIGHT = 3
PAIR_WEIGHT = 0.6
PLAIN_PAIR_WEIGHT = 0.15  # for two common words, such as "how do"
OPENING_WEIGHT = 1.15  # a page begins with what most of its readers want
EARLIER_WEIGHT = 0.4  # for the words of the question before a follow-up
LEAST_LIKENESS = 0.85  # of a misspelt word to a known one
LEAST_MATCH = 0.6  # the share of a question that some section must hold, where rare words count for more

Asked = dict[str, float]
Text = TypeVar("Text")


class _Texts(Generic[Text]):
    """BM25 over texts, each given as the counts of its terms. `length_weight` is its b."""

    def __init__(self, texts: dict[Text, Counter[str]], length_weight: float) -> None:
        self.counts = texts
        self._holders: defaultdict[str, list[Text]] = defaultdict(list)
        for text, counts in texts.items():
            for term in counts:
                self._holders[term].append(text)
        usual = sum(counts.total() for counts in texts.values()) / len(texts) or 1
        self._damping = {
            text: SATURATION * (1 - length_weight + length_weight * counts.total() / usual)
            for text, counts in texts.items()
        }

    def rarity(self, term: str) -> float:
        holders = len(self._holders[term])
        return log(1 + (len(self.counts) - holders + 0.5) / (holders + 0.5))

    def scores(self, asked: Asked) -> defaultdict[Text, float]:
        scores: defaultdict[Text, float] = defaultdict(float)
        for term, share in asked.items():
            weight = share * self.rarity(term)
            for text in self._holders[term]:
                count = self.counts[text][term]
                scores[text] += weight * count / (count + self._damping[text])
        return scores


class Index:
    def __init__(self, sections: list[Section], everyday: dict[str, list[str]]) -> None:
        self.sections = sections
        self.passages = [passage for section in sections for passage in section.passages]
        self._passages = _Texts({passage: passage.counts for passage in self.passages}, 0.6)
        self._sections = _Texts({each: _whole(each) for each in sections}, 0.6)
        self._everyday: defaultdict[Passage, set[str]] = defaultdict(set)
        for words, phrases in everyday.items():
            if passage := self.place(words):
                self._everyday[passage].update(*map(terms, phrases), *map(pairs, phrases))
        self._subjects = _Texts({each: self._subject(each) for each in sections}, 0.1)
        subjects = self._subjects.counts.values()
        self._known = {term for counts in (*self._sections.counts.values(), *subjects) for term in counts}

    def place(self, words: str) -> Passage | None:
        """Where the docs say this, if any passage holds half of it."""
        asked = dict.fromkeys(terms(words), 1.0)
        scores = self._passages.scores(asked)
        likely = [each for each in scores if 2 * len(asked.keys() & each.counts.keys()) >= len(asked)]
        return max(likely, key=scores.__getitem__, default=None)

    def search(self, question: str, earlier: str = "") -> list[Passage]:
        """The best passage of each of the best sections."""
        asked = self._asked(question, earlier)
        passages, sections = self._passages.scores(asked), self._sections.scores(asked)
        subjects = self._subjects.scores({term: share * self._telling(term) for term, share in asked.items()})

        def score(section: Section) -> float:
            total = max(passages[each] for each in section.passages)
            total += SECTION_WEIGHT * sections[section] + SUBJECT_WEIGHT * subjects[section]
            return total * (OPENING_WEIGHT if section.is_opening else 1)

        best = sorted(filter(score, self.sections), key=score, reverse=True)[:RESULTS]
        return [self.within(section, question, earlier)[0] for section in best]

    def covers(self, found: list[Passage], question: str, earlier: str = "") -> bool:
        """False if what a search found shares only a word or two with a question about something else."""
        asked = self._asked(question, earlier)
        return any(self._covers(passage.section, asked) for passage in found)

    def within(self, section: Section, question: str, earlier: str = "") -> list[Passage]:
        """A section's passages, the best first."""
        asked = self._asked(question, earlier)
        scores = self._passages.scores(asked)
        for passage in section.passages:
            scores[passage] += sum(
                share * self._subjects.rarity(term) / (1 + SATURATION)
                for term, share in asked.items()
                if term in self._everyday[passage]
            )
        return sorted(section.passages, key=scores.__getitem__, reverse=True)

    def _asked(self, question: str, earlier: str) -> Asked:
        return (
            dict.fromkeys(terms(earlier), EARLIER_WEIGHT)
            | {pair: PLAIN_PAIR_WEIGHT if is_plain(pair) else PAIR_WEIGHT for pair in pairs(question)}
            | dict.fromkeys(map(self._respelt, terms(question)), 1.0)
        )

    def _telling(self, term: str) -> float:
        """A word that the docs use everywhere tells little, however few subjects list it."""
        return min(1, self._sections.rarity(term) / self._subjects.rarity(term))

    def _respelt(self, term: str) -> str:
        if term in self._known or len(term) < 5:
            return term
        alike = [each for each in self._known if each[0] == term[0] and " " not in each]
        return next(iter(get_close_matches(term, alike, 1, LEAST_LIKENESS)), term)

    def _subject(self, section: Section) -> Counter[str]:
        """What it is about, in the docs' words and in a newcomer's. Saying a word again adds nothing."""
        own = set(terms(f"{section.title.rpartition(' › ')[2]} {section.purpose}"))
        return Counter(own.union(*(self._everyday[each] for each in section.passages)))

    def _covers(self, section: Section, asked: Asked) -> bool:
        text, subject = self._sections.counts[section], self._subjects.counts[section]
        weights = {
            term: share * self._passages.rarity(term) for term, share in asked.items() if " " not in term
        }
        held = sum(weight * (2 if term in subject else term in text) for term, weight in weights.items())
        return held >= LEAST_MATCH * sum(weights.values())


def _whole(section: Section) -> Counter[str]:
    counts: Counter[str] = Counter()
    for passage in section.passages:
        counts.update(passage.counts)
    return counts
