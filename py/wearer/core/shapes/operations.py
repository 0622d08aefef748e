"""What a page can have its worker do: each operation's input and result."""

from collections.abc import Callable
from typing import Annotated, Any, NotRequired, TypedDict

from wearer.core.shapes.documents import Document
from wearer.core.shapes.forms import HandedBack, InputsChecked
from wearer.core.shapes.hermits import (
    Connection,
    FoundJson,
    Listed,
    PassageJson,
    Pin,
    Preview,
    Recheck,
    Sheet,
    ToolDeclaration,
    ToolOptions,
)
from wearer.core.shapes.notes import Note, Notebook, NoteRequest
from wearer.core.shapes.options import (
    AskedBrain,
    BudgetJson,
    EndpointJson,
    Giving,
    HostGrants,
    Readings,
    Reference,
    RememberedGrant,
    RunOptions,
    TermsJson,
)
from wearer.core.shapes.payments import PayJson
from wearer.core.shapes.records import (
    Bundle,
    Citation,
    Claim,
    End,
    OutcomeJson,
    Outline,
    Parts,
    PrivateNotes,
    Start,
    Step,
    VerdictJson,
)
from wearer.core.shapes.sources import PackedJson, PackProblem, ProjectFile, SourceJson
from wearer.core.shapes.steps import Entered, Exchange, Explained, ReplyForm
from wearer.core.shapes.track_records import EntryToReplay
from wearer.errors import Problem, Status


class Surroundings(TypedDict):
    """Comes with every operation."""

    relay: Annotated[list[str], "The hosts that the companion fetches from."]


class Searching(TypedDict):
    indexes: list[str]
    base: Annotated[str, "What relative addresses start from."]


class FindInput(Searching):
    text: str
    mounted: list[Listed]


class RecheckInput(Searching):
    mounted: dict[str, Any]
    source: str


class EntryInput(TypedDict):
    card: dict[str, Any]
    source: str
    listed: dict[str, Any]


class HermitInput(Searching, Reference):
    shell: NotRequired[Annotated[str, "The name of the file that the caller supplied."]]
    proof_size: NotRequired[int]


class InspectInput(HermitInput):
    track_record: NotRequired[Annotated[bool, "Fetch that too, if the card has one."]]


class MountInput(InspectInput):
    mounted: Annotated[dict[str, Pin], "By id."]


class AttachedFile(TypedDict):
    id: Annotated[int, "Stands for one File object in the page."]
    name: str
    size: int


class AttachInput(TypedDict):
    files: list[AttachedFile]


class PreviewInput(AttachInput):
    reading: NotRequired[Readings]


class ConnectInput(TypedDict):
    brain: EndpointJson
    think: bool


class Stored(TypedDict):
    """What the page keeps beside the proof that is resumed."""

    private: bool
    warnings: list[str]
    notes: list[PrivateNotes]


class RunInput(HermitInput, RunOptions, AttachInput):
    brain: NotRequired[EndpointJson | AskedBrain | None]
    grants: HostGrants
    pay: NotRequired[PayJson | None]
    remembered: list[RememberedGrant]
    mounted: Annotated[dict[str, Pin], "By id."]
    stored: NotRequired[Stored]
    other_keys: NotRequired[Annotated[list[str], "The run does not use them, and no answer may hold one."]]
    keep: bool


class ReplayInput(HermitInput):
    budget: NotRequired[BudgetJson]


class KeepNoteInput(HermitInput, NoteRequest):
    verdict: Annotated[VerdictJson, "What `replay` has just said of this proof."]


class NotesInput(Notebook):
    """With neither of these, the result is every note."""

    task: NotRequired[Annotated[str, "Gives the notes to offer with it, best first."]]
    resting_on: NotRequired[
        Annotated[list[str], "Fingerprints. Gives the notes that deleting their runs would flag."]
    ]


class TaskInput(Giving):
    task: str


class Citing(TypedDict):
    given_to: Annotated[dict[str, list[Citation]], "For each run at hand, by its fingerprint."]


class BehindInput(Citing):
    """Gives the fingerprints of these runs, and of all that they rest on."""

    cited: list[str]


class EvidenceInput(Citing):
    """Gives the fingerprints of the runs to put in a proof's `evidence`."""

    given: Annotated[list[Citation], "From the proof's start."]


class StartInput(TypedDict):
    start: Start


class InputsInput(TypedDict):
    card: dict[str, Any]
    inputs: dict[str, Any]


class StderrInput(TypedDict):
    stderr: Annotated[str, "As a proof's end has it."]


class StepsInput(TypedDict):
    steps: list[Step]


class ToolsInput(TypedDict):
    cards: list[dict[str, Any]]


class Original(TypedDict):
    """The hermit that some files were copied from."""

    content_hash: str
    publisher: str


class PackInput(TypedDict):
    original: NotRequired[Original]
    files: list[ProjectFile]
    package_index: Annotated[str, "Empty for micropip's own."]
    folder: bool


class Packing(TypedDict):
    """One of the two is set."""

    packed: PackedJson | None
    problem: PackProblem | None


class ExchangeInput(TypedDict):
    exchange: Exchange


class ExplainInput(ExchangeInput):
    before: Annotated[Exchange | None, "The last prompt ahead of it."]


class EnteredInput(ExchangeInput):
    entered: Entered


class Ending(OutcomeJson):
    """The rest of the result has reached the page as events."""

    end: End | None
    fingerprint: str
    warnings: list[str]
    data: Any


class ReplayEnding(Ending):
    verdict: VerdictJson


class OperationError(Problem):
    status: Status
    step: int | None


class Operations(TypedDict):
    find: Callable[[FindInput], FoundJson]
    inspect: Callable[[InspectInput], Sheet]
    mount: Callable[[MountInput], Sheet]
    doctrine: Callable[[HermitInput], list[PassageJson]]
    source: Callable[[HermitInput], SourceJson]
    project: Callable[[HermitInput], list[ProjectFile]]
    pack: Callable[[PackInput], Packing]
    attach: Callable[[PreviewInput], Preview]
    read_document: Callable[[AttachInput], Document]
    explain: Callable[[ExplainInput], Explained]
    reply_form: Callable[[ExchangeInput], ReplyForm]
    write_reply: Callable[[EnteredInput], str]
    connect: Callable[[ConnectInput], Connection]
    terms: Callable[[RunInput], TermsJson]
    prepare: Callable[[RunInput], None]
    run: Callable[[RunInput], Ending]
    replay: Callable[[ReplayInput], ReplayEnding]
    claim: Callable[[HermitInput], Claim]
    exportable: Callable[[HermitInput], Bundle]
    disclosed: Callable[[Outline], list[str]]
    parts: Callable[[StartInput], Parts]
    check_inputs: Callable[[InputsInput], InputsChecked]
    handed_back: Callable[[StderrInput], HandedBack]
    warnings: Callable[[StepsInput], list[str]]
    keep_note: Callable[[KeepNoteInput], Note]
    notes: Callable[[NotesInput], list[Note]]
    whole_task: Callable[[TaskInput], str]
    runs_behind: Callable[[BehindInput], list[str]]
    evidence: Callable[[EvidenceInput], list[str]]
    recheck: Callable[[RecheckInput], Recheck]
    entry_to_replay: Callable[[EntryInput], EntryToReplay]
    tools: Callable[[ToolsInput], list[ToolDeclaration]]
    tool_options: Callable[[InputsInput], ToolOptions]
