"""Questions, progress and files for the person who wears the hermit. Each is a marked line on stderr."""

from __future__ import annotations

import sys

from hermit._values import as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_LINE_BREAK = "\u2028"  # within an answer, which travels as one line


def ask(question: str, choices: Iterable[str] | None = None) -> str:
    """Waits for the person's answer, which is one of `choices` if there are any. It may raise EOFError."""
    text = str(question)
    if choices is None:
        return _answer({"text": text})
    offered = {as_text(choice): choice for choice in choices}
    if isinstance(choices, str) or not offered:
        raise ValueError('`choices` must list at least one, as in choices=["yes", "no"].')
    while True:  # a stock host passes on whatever was typed
        typed = _answer({"text": text, "choices": list(offered)})
        alike = [name for name in offered if name.strip().casefold() == typed.strip().casefold()]
        if typed in offered or len(alike) == 1:
            return offered[typed if typed in offered else alike[0]]


def progress(text: str) -> None:
    """Says what the hermit is doing. It is no part of the answer."""
    mark("progress", {"text": str(text)})


def save(name: str, content: str | bytes) -> None:
    """Hands back a file. The same name again replaces it."""
    if isinstance(content, str):
        mark("file", {"name": str(name), "text": content})
    elif isinstance(content, bytes | bytearray | memoryview):
        from binascii import b2a_base64

        mark("file", {"name": str(name), "base64": b2a_base64(content, newline=False).decode()})
    else:
        raise TypeError(f"hermit.save takes a str or bytes, not {type(content).__name__}.")


def mark(kind: str, value: object) -> None:
    """Goes past any redirection of sys.stderr, as it is the wearer who must read it."""
    import json

    sys.stdout.flush()
    print(f"\x1ehermit:{kind} {json.dumps(value, ensure_ascii=False)}", file=sys.__stderr__, flush=True)


def typed_line() -> str:
    return sys.stdin.readline()


def _answer(question: dict[str, object]) -> str:
    mark("ask", question)
    if not (line := typed_line()):
        # Said here too, since a chat loop takes EOFError for a goodbye, and ends quietly.
        why = f"Nobody answered {question['text']!r}."
        print(f"hermit: {why} Answers come on stdin, if the card has asks = true.", file=sys.stderr)
        raise EOFError(why)
    return line.rstrip("\r\n").replace(_LINE_BREAK, "\n")
