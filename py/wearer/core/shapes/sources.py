"""A Python hermit's files: as its author edits them, and as its wearer reads them."""

from typing import Annotated, Literal, NotRequired, TypedDict

from wearer.core.shapes.hermits import CardJson
from wearer.errors import Problem


class ProjectFile(TypedDict):
    publish: NotRequired[Annotated[bool, "Put it in the folder even if it is not packed."]]
    path: str
    content: str
    base64: NotRequired[Annotated[bool, "The file is not UTF-8 text, and `content` is its bytes in base64."]]


class SourceFile(TypedDict):
    """All its texts are safe to show: what would be invisible or misleading is spelled out."""

    path: str
    size: int
    cautions: list[str]
    lines: Annotated[list[tuple[int, str]], "Each with its number, or 0 where a line goes on."]


class PackedDependency(TypedDict):
    """Its name and version are the word of whoever packed it."""

    name: str
    version: str
    files: list[SourceFile]


class SourceJson(TypedDict):
    runtime: Annotated[Literal["recognised", "unrecognised", "other"], "`other` is not a Python hermit."]
    summary: Annotated[str, "What can be relied on, in words."]
    files: Annotated[list[SourceFile], "The author's, and any other that needs a reader's attention."]
    hermit_module: Annotated[SourceFile | None, "Only if it is ours, unchanged. Any other is in `files`."]
    dependencies: list[PackedDependency]
    about_dependencies: str


class PackProblem(Problem):
    file: Annotated[str, "Empty if no one file is at fault."]
    line: Annotated[int, "From 1, or 0."]


class Download(TypedDict):
    name: str
    base64: str


class PackedJson(TypedDict):
    card: CardJson
    card_text: Annotated[str, "The card, as `wearer pack` writes it."]
    shell: Download
    folder: Annotated[Download | None, "A zip of the sources, the card and the shell, if asked for."]
