"""What every format's reader shares: the limits, and the way to give up."""

from dataclasses import dataclass, field

MAX_FILE = 50 << 20
MAX_PAGES = 500
MAX_CHARACTERS = 2_000_000
MAX_MARKUP = 10 << 20  # of HTML or Markdown, which take far more time and memory than their bytes
HIDDEN = "Its hidden text was left out."
STRUCK = "Text that is struck out or marked as deleted was left out."


class Unreadable(Exception):
    """Its message goes on from the file's name, and ends with the next step."""


class TooLarge(Unreadable):
    pass


@dataclass
class Reading:
    warnings: list[str] = field(default_factory=list)
    pages: int | None = None

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)


def require_short(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise TooLarge(f"Its text is over the limit of {MAX_CHARACTERS:,} characters. Split it into parts.")
