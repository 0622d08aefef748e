"""A hermit's named inputs, its questions, and the files that it hands back. See docs/forms.md."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

InputKind = Literal["text", "number", "integer", "boolean", "choice", "date", "document", "documents", "json"]


class InputField(TypedDict):
    name: str
    title: str
    about: str
    kind: Annotated[InputKind, '"json" is any schema that has no field of its own.']
    required: bool
    default: Annotated[Any, "Null for none."]
    choices: list[Any]
    minimum: float | None
    maximum: float | None


class InputDocument(TypedDict):
    name: str
    text: str
    warnings: NotRequired[list[str]]


class InputsChecked(TypedDict):
    """Both are by the input's name."""

    problems: dict[str, str]
    read: Annotated[dict[str, str], "What was given, as the hermit would get it. Documents are left out."]


class ShownInput(TypedDict):
    name: str
    text: Annotated[str, "The beginning of its value, or the names of its documents."]
    document: bool


class HermitQuestion(TypedDict):
    """`text` and `choices` are the hermit's own words."""

    text: str
    choices: list[str]
    step: int
    problem: Annotated[str, "Why the last answer was refused, in our words. Empty at first."]


class Rows(TypedDict):
    """The beginning of a table."""

    columns: list[str]
    rows: list[list[str]]
    left_out: int


FileType = Literal[
    "image/png", "image/jpeg", "image/svg+xml", "text/csv", "text/plain", "application/octet-stream"
]


class SavedFile(TypedDict):
    name: Annotated[str, "A plain name on any system, and never a path."]
    type: FileType
    size: int
    base64: str
    table: NotRequired[Rows]


class HandedBack(TypedDict):
    stderr: Annotated[str, "Without its marked lines."]
    files: list[SavedFile]
    data: Annotated[Any, "Its result for programs, or null."]
