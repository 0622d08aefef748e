"""A file that was turned into a hermit's task."""

from typing import Annotated, Literal, TypedDict

DocumentFormat = Literal["pdf", "word", "html", "markdown", "text"]


class Document(TypedDict):
    text: Annotated[str, "All that the hermit gets."]
    format: DocumentFormat
    pages: Annotated[int | None, "Only a PDF has pages."]
    characters: int
    warnings: Annotated[list[str], "What could not be read, in sentences."]
