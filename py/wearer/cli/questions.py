"""A hermit's question in a terminal, and its answer from stdin."""

import sys
from typing import TYPE_CHECKING

from wearer.cli.terminal import say, write_output
from wearer.errors import quoted

if TYPE_CHECKING:
    from wearer.api.results import Question


def ask_on_stdin(question: "Question") -> str | None:
    is_person = bool(sys.stdin and sys.stdin.isatty())
    if question.problem:
        if not is_person:  # the next line is meant for the next question
            return None
        say(f"wearer: {question.problem}")
    else:
        say("wearer: The hermit asks, in its own words:")
        say(its_words(question))
    if question.choices:
        say(its_words(" / ".join(quoted(choice, 200)[1:-1] for choice in question.choices)))
    if is_person:
        write_output("stderr", "> ")
    line = sys.stdin.readline() if sys.stdin else ""
    return line.removeprefix("\ufeff").rstrip("\r\n") if line else None


def its_words(text: str) -> str:
    """Behind a bar, so that no line can pass for one of ours."""
    return "\n".join(f"  | {line}" for line in text.splitlines())
