"""A step as a person reads it, and the form in which they write a reply."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from wearer.core.shapes.forms import Rows
from wearer.core.shapes.hermits import StepKind

FieldKind = Literal["text", "integer", "number", "choice", "any", "object", "list", "pairs"]


class Piece(TypedDict):
    title: str
    text: str
    table: NotRequired[Rows]
    folded: NotRequired[Annotated[bool, "Background, which is shown on demand."]]


class Field(TypedDict):
    name: str
    about: str
    kind: FieldKind
    required: bool
    options: list[str]
    inner: Annotated[list[Any], "Fields: an object's members, or the one that each item of a list fills."]


class EnteredCall(TypedDict):
    tool: str
    values: Annotated[dict[str, Any], "By tool."]


class Entered(TypedDict):
    """What a reply's form holds. Every value is text, in lists and objects like those of its field."""

    text: str
    tool: Annotated[str, "Empty for an answer in words."]
    values: Annotated[dict[str, Any], "By tool."]
    further: NotRequired[Annotated[list[EnteredCall], "The calls after the first, in the same reply."]]
    answer: NotRequired[Annotated[Any, "The answer by its fields. Where present, it stands for `text`."]]


class Exchange(TypedDict):
    capability: StepKind
    interface: Annotated[str, "The card's."]
    request: str
    reply: Annotated[str | None, "Null while it is awaited."]


class Explained(TypedDict):
    gist: str
    request: Annotated[list[Piece], "Only what the prompt before did not hold."]
    repeats: Annotated[bool, "Whether anything was left out for that reason."]
    reply: list[Piece]


class ReplyForm(TypedDict):
    tools: list[Field]
    several: NotRequired[Annotated[bool, "Whether one reply may use several."]]
    answer: NotRequired[Annotated[Field, "Where the hermit wants its answer as JSON."]]
    hint: str
    entered: Entered
