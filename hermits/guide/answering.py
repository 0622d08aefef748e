"""From the model's reply to the output. Every link in it is written here, from the packed docs."""

import re
from itertools import zip_longest

from passages import Passage
from terms import terms

NO_ANSWER = "NOT IN THE DOCS"
SOURCES = "**From the docs**"
LEAST_SHARED = 0.5  # the share of a sentence's words that its source, or the question, must hold
LEAST_WORDS = 2  # of those, beyond the question's own
LEAST_SUPPORT = 0.4  # the share of an answer that must have a source
MOST_QUOTED = 3
MOST_LINKS = 5
_CONTENTS = "[The docs' contents](docs/index.html)"
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})(.*)")


def leads(best: list[Passage], models: list[Passage]) -> list[Passage]:
    """What the question found and what the model did, in turn, so that neither crowds out the other."""
    in_turn = zip_longest(best, _one_each(models))
    return _one_each([passage for pair in in_turn for passage in pair if passage])[:MOST_LINKS]


def report(question: str, reply: str, shown: list[Passage], found: list[Passage], is_covered: bool) -> str:
    """`shown` is all that the model saw, and `found` the leads."""
    answer = _without_links(reply, shown).replace(NO_ANSWER, NO_ANSWER.capitalize())
    if _invents_a_figure(question, answer, shown):
        answer = ""
    used = _one_each(_sources(question, answer, shown))[:MOST_LINKS]
    nearest = f"The nearest sections:\n\n{_links(found)}" if found else _CONTENTS
    # A model may answer one half of a question, and decline the other.
    if reply.strip(" \n*\"'").upper().startswith(NO_ANSWER) or (NO_ANSWER in reply and not used):
        return f"The docs do not answer this question.\n\n{nearest}"
    if used:
        others = _one_each(used + found)[len(used) : MOST_LINKS]
        see_also = ["See also:", _links(others)] if others else []
        return "\n\n".join([_without_open_fence(answer), SOURCES, _links(used), *see_also])
    if not is_covered:
        return f"The docs do not seem to answer this question.\n\n{nearest}"
    parts = ["These passages match your question best."]
    parts += [_quoted(f"**{each.section.title}**\n\n{each.text}") for each in found[:MOST_QUOTED]]
    # Words cannot tell a right answer in other words from a wrong one. The reader can, beside the passages.
    if re.search(r"[^\W\d]", answer):
        parts += ["The model's answer could not be matched to them, and may be wrong:", _quoted(answer)]
    return "\n\n".join([*parts, SOURCES, _links(found)])


def _invents_a_figure(question: str, answer: str, shown: list[Passage]) -> bool:
    figures = {word for word in terms(answer) if word.isdigit() and len(word) > 1}
    return bool(figures.difference(terms(question), *(passage.counts for passage in shown)))


def _sources(question: str, answer: str, shown: list[Passage]) -> list[Passage]:
    """The passage that each sentence is drawn from, or none if too much of the answer is drawn from none."""
    if not shown:
        return []
    asked = set(terms(question))
    sentences = [set(terms(sentence)) for sentence in re.split(r"(?<=[.!?])\s+|\n", answer)]
    used: list[Passage] = []
    supported = 0
    for words in sentences:
        # Of two that fit as well, the one that is already a source wins.
        passage = max([*used, *shown], key=lambda each: len(words & each.counts.keys()))
        held = words & passage.counts.keys()
        if len(held | words & asked) >= LEAST_SHARED * len(words) and len(held - asked) >= LEAST_WORDS:
            used.append(passage)
            supported += len(words)
    return used if supported >= LEAST_SUPPORT * sum(map(len, sentences)) else []


def _without_links(reply: str, shown: list[Passage]) -> str:
    """An address stays, as plain text, only where the docs give it."""

    def address(found: re.Match[str]) -> str:
        return found[0] if any(found[0] in passage.text for passage in shown) else "(address left out)"

    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", reply.strip())
    text = re.sub(r"(?i)(?:https?://|www\.)[^\s<>`\"']*[\w/]", address, text)
    # Whatever could still open a link gets a space that prevents it.
    return re.sub(r"(?i)\](?=\()|\](?=:\s*\S+[./#]\S)|<(?=[a-z][\w+.-]*[:@]|a\s)", r"\g<0> ", text)


def _without_open_fence(answer: str) -> str:
    """A reply that was cut off inside a code block would turn the links after it into code."""
    lines, opened, marker = re.split(r"\r\n?|\n", answer), None, ""
    for n, line in enumerate(lines):
        if fence := _FENCE.match(line):
            if opened is None:
                opened, marker = n, fence[1]
            elif fence[1].startswith(marker) and not fence[2].strip():
                opened = None
    if opened is None:
        return answer
    return "\n".join(lines[:opened] + [f"    {line}" for line in ["", *lines[opened + 1 :]]])


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in re.split(r"\r\n?|\n", text))


def _one_each(passages: list[Passage]) -> list[Passage]:
    """The first passage of each section."""
    firsts: dict[str, Passage] = {}
    for passage in passages:
        firsts.setdefault(passage.section.link, passage)
    return list(firsts.values())


def _links(passages: list[Passage]) -> str:
    return "\n".join(f"- [{each.section.title}]({each.section.link})" for each in passages)
