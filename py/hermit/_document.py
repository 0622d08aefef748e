"""A file that the person gave as an input."""


class Document:
    """The wearer has read the file, whatever its format, into `text`."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Document {self.name!r}, {len(self.text):,} characters>"
