"""Commands as a person types them, in a POSIX shell or on Windows."""

import re
import shlex
import sys
from collections.abc import Sequence

_PLAIN_ON_WINDOWS = re.compile(r"[\w./:\\+~-]+")


def command_line(words: Sequence[str]) -> str:
    """For the end of a message. On Windows it suits both cmd and PowerShell, or says how they differ."""
    if sys.platform != "win32":
        return shlex.join(words)
    line = " ".join(word if _PLAIN_ON_WINDOWS.fullmatch(word) else _in_quotes(word) for word in words)
    return f"{line}   (in PowerShell, put & before it)" if line.startswith('"') else line


def _in_quotes(word: str) -> str:
    # A program reads backslashes as escapes only where a quote follows them.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def words_of(line: str) -> list[str]:
    """Raises ValueError if a quote is not closed."""
    reader = shlex.shlex(line, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if sys.platform == "win32":  # where a path may hold backslashes and apostrophes
        reader.escape, reader.quotes = "", '"'
    return list(reader)
