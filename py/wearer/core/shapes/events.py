"""What a run reports while it goes on."""

from collections.abc import Callable
from typing import Annotated, Literal, NotRequired, TypedDict

from wearer.core.shapes.forms import SavedFile
from wearer.core.shapes.hermits import StepKind
from wearer.core.shapes.options import TermsJson
from wearer.core.shapes.records import Parts, PrivateNotes, Proof, Step
from wearer.errors import Problem

Stream = Literal["stdout", "stderr"]

Call = TypedDict(
    "Call",
    {
        "n": int,
        "import": StepKind,
        "at": int,
        "request": Annotated[str, "Only its beginning."],
        "counts": Annotated[bool, "Whether the wait is taken from the hermit's time."],
    },
)


class LoadingEvent(TypedDict):
    type: Literal["loading"]
    what: Literal["runtime", "shell", "dataset"]
    loaded: int
    total: int


class EarlierEvent(TypedDict):
    """A step that a resumed run already has. These come before `start`."""

    type: Literal["earlier"]
    step: Step
    private: NotRequired[PrivateNotes]


class StartEvent(Proof):
    """The proof as it stands before the hermit runs."""

    type: Literal["start"]
    parts: Parts
    terms: Annotated[TermsJson | None, "Null in a replay."]


class KeptEvent(TypedDict):
    type: Literal["kept"]
    id: str


class StartingEvent(TypedDict):
    """Until `running`, the hermit has these seconds in place of its budget."""

    type: Literal["starting"]
    first: Annotated[bool, "No memory was kept from an earlier start, so this one may be slow."]
    seconds: float
    overrun: Annotated[Problem, "What to report if those seconds pass."]


class RunningEvent(TypedDict):
    type: Literal["running"]
    seconds: float
    overrun: Annotated[Problem, "What to report if those seconds pass."]


class OutputEvent(TypedDict):
    type: Literal["output"]
    stream: Stream
    text: str


class ProgressEvent(TypedDict):
    type: Literal["progress"]
    text: Annotated[str, "The hermit's own words, on one line."]


class FileEvent(TypedDict):
    """It takes the place of any earlier file of that name."""

    type: Literal["file"]
    file: SavedFile


class CallEvent(Call):
    type: Literal["call"]


class StepEvent(TypedDict):
    type: Literal["step"]
    step: Step
    fingerprint: Annotated[str, "The proof's, now that it holds this step."]
    private: NotRequired[PrivateNotes]


class RetryEvent(TypedDict):
    type: Literal["retry"]
    seconds: float
    attempt: int
    attempts: int
    message: str


class ReplayedEvent(TypedDict):
    type: Literal["replayed"]
    n: int


class NoticeEvent(TypedDict):
    type: Literal["notice"]
    message: str


WearEvent = (
    LoadingEvent
    | EarlierEvent
    | StartEvent
    | KeptEvent
    | StartingEvent
    | RunningEvent
    | OutputEvent
    | ProgressEvent
    | FileEvent
    | CallEvent
    | StepEvent
    | RetryEvent
    | ReplayedEvent
    | NoticeEvent
)
Listener = Callable[[WearEvent], None]


def unheard(event: WearEvent) -> None:
    pass
