"""From the model's reply to the output. Every link in it is written here, from the packed docs."""

import re

from passages import Passage
from terms import terms

NO_ANSWER = "NOT IN THE DOCS"
SOURCES = "**From the docs**"
LEAST_SHARED = 0.55  # the share of a sentence's words that its source must hold
LEAST_WORDS = 2  # of those, beyond the question's own
LEAST_SUPPORT = 0.4  # the share of an answer that must have a source
MOST_QUOTED = 3
_CONTENTS = "[The docs' contents](docs/index.html)"
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})(.*)")


def report(question: str, reply: str, shown: list[Passage], best: list[Passage]) -> str:
    """`shown` is all that the model saw, and `best` what the question itself found."""
    if reply.strip(" \n*\"'").upper().startswith(NO_ANSWER) or NO_ANSWER in reply:
        nearest = f"The nearest sections:\n\n{_links(best)}" if best else _CONTENTS
        return f"The docs do not answer this question.\n\n{nearest}"
    answer = _without_links(reply, shown)
    if used := _sources(question, answer, shown):
        return f"{_without_open_fence(answer)}\n\n{SOURCES}\n\n{_links(used)}"
    if not best:
        return f"The docs do not seem to answer this question: no passage matches its words.\n\n{_CONTENTS}"
    quoted = best[:MOST_QUOTED]
    opening = "The model gave no answer that the docs support. These passages match your question best."
    return "\n\n".join([opening, *map(_quotation, quoted), SOURCES, _links(quoted)])


def _sources(question: str, answer: str, shown: list[Passage]) -> list[Passage]:
    """The passage that each sentence is drawn from, or none if too much of the answer is drawn from none."""
    asked = set(terms(question))
    figures = {word for word in terms(answer) if word.isdigit() and len(word) > 1} - asked
    if not shown or figures.difference(*(passage.counts for passage in shown)):
        return []
    sentences = [set(terms(sentence)) for sentence in re.split(r"(?<=[.!?])\s+|\n", answer)]
    used: list[Passage] = []
    supported = 0
    for words in sentences:
        # Of two that fit as well, the one that is already a source wins.
        passage = max([*used, *shown], key=lambda each: len(words & each.counts.keys()))
        held = words & passage.counts.keys()
        if len(held) >= LEAST_SHARED * len(words) and len(held - asked) >= LEAST_WORDS:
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


def _quotation(passage: Passage) -> str:
    return "\n".join(f"> {line}".rstrip() for line in [f"**{passage.title}**", "", *passage.text.split("\n")])


def _links(passages: list[Passage]) -> str:
    return "\n".join(dict.fromkeys(f"- [{passage.title}]({passage.link})" for passage in passages))
