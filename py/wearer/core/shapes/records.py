"""A run's proof, and how a run or a check of one came out. docs/formats.md describes the proof."""

from typing import Annotated, Literal, NotRequired, TypedDict

from wearer.core.shapes.forms import HandedBack, HermitQuestion, ShownInput
from wearer.core.shapes.hermits import CardJson, DataFile, StepKind
from wearer.core.shapes.payments import Currency, Paying
from wearer.errors import Code, Problem, Status

NOT_GRANTED = "not granted"  # a step's `allowed`, where no grant covered the call
# A step's `by`, where a person wrote its reply.
BY_EDIT = "the wearer's edit"
BY_HAND = "the wearer, by hand"
BY_WEARER = "the wearer"  # of an answer to a question, which is no edit
BY_CALLER = "the caller, turn by turn"  # an agent or a program, as a rule
WARNING_NOTES = ("cut_from", "truncated", "warning")  # a step with none of these gives no warning
PRIVATE_NOTES = ("reasoning", "echo_for", "echo")
PROOF_ELEMENT = '<script type="application/json" id="hermit-proof">'  # holds the proof in a shared page


class Rewound(TypedDict):
    fingerprint: str
    step: int
    at: int


class Cited(TypedDict):
    fingerprint: Annotated[str, "The earlier run's."]
    card: Annotated[str, "The id of its hermit."]
    edited: Annotated[bool, "A person's edit lies behind it."]


class Excerpt(Cited):
    step: Annotated[int | None, "Null for the run's answer."]
    text: str
    until: Annotated[str | None, "The last day on which it holds, as YYYY-MM-DD."]


class CitedNote(Excerpt):
    kind: Literal["note"]


class Followed(Cited):
    kind: Literal["follow"]


Citation = CitedNote | Followed


class Start(TypedDict):
    card: CardJson
    args: list[str]
    seed: str
    started_ms: int
    memory_mb: int
    datasets: list[DataFile]
    secret_hosts: list[str]
    origin: Annotated[Rewound | None, "Set on a run that was rewound from another."]
    given: NotRequired[Annotated[list[Citation], "What it was given from earlier runs. Not in format 1."]]
    hash: str


class Parts(TypedDict):
    """A run's task, taken apart. A part that it lacks is empty."""

    carried: Annotated[str, "The conversation so far, in a follow-up."]
    question: Annotated[str, "The wearer's own words. Each further argument is on a line of its own."]
    notes: Annotated[str, "The notes that went with it, as the hermit got them."]
    inputs: NotRequired[Annotated[list[ShownInput], "Where `question` is the JSON of named inputs."]]


class Reasoning(TypedDict, total=False):
    """What a model gave besides its reply. Only a proof from an earlier release holds it."""

    reasoning: str
    echo_for: str
    echo: Annotated[str, "What the provider needs sent back with this turn, such as its thinking."]


class PrivateNotes(Reasoning):
    """Stored beside a step, and no part of its proof."""

    n: int


class Notes(Reasoning, total=False):
    """For the timeline and for resuming. No floats, which hash differently in other languages."""

    tokens_in: int
    tokens_out: int
    cut_from: int
    status: int
    price: str
    error: bool
    rows: int
    truncated: bool
    warning: str
    reused_from: Annotated[str, "The fingerprint of the earlier run that this reply was taken from."]
    payment: Paying
    receipt: Annotated[str, "The payment in a sentence, or why none was made."]
    payment_id: Annotated[str, "Steps with the same id are tries at one payment."]
    currency: Currency
    amount: Annotated[int, "In millionths of a dollar, or thousandths of a sat."]
    network: str
    payee: str
    decision: str
    transaction: Annotated[str, "As the seller names it. For Lightning, the payment hash."]


Step = TypedDict(
    "Step",
    {
        "n": int,
        "import": StepKind,
        "request": str,
        "reply": str,
        "by": str,
        "allowed": str,
        "at": int,
        "ms": int,
        "notes": Notes,
        "hash": str,
    },
)


class End(TypedDict):
    exit_code: int | None
    stdout: str
    stderr: str
    hash: str


class Proof(TypedDict):
    format: int
    fingerprint: str
    start: Start
    steps: list[Step]
    end: End | None


class Bundle(Proof):
    evidence: NotRequired[Annotated[list[Proof], "The runs that it cites, and those that they cite."]]


class OutcomeJson(TypedDict):
    status: Status
    exit_code: int | None
    error: Problem | None
    held: NotRequired[
        Annotated[Step, "A reply that may not be whole. The hermit gets it only if it is accepted."]
    ]
    question: NotRequired[Annotated[HermitQuestion, "What a paused run waits to have answered."]]


class ResultJson(OutcomeJson, HandedBack):
    warnings: list[str]
    stdout: str
    proof: Proof | None


Lacking = Literal["time", "memory", "shell", "retry", "newer_wearer", "whole_link"]


class VerdictJson(TypedDict):
    ok: bool
    headline: str
    reason: str
    fingerprint: NotRequired[str]
    code: NotRequired[Code]
    step: NotRequired[Annotated[int | None, "The first step that differs."]]
    unchecked: NotRequired[Annotated[Lacking, "What the check lacked. The proof may well be honest."]]
    edited: NotRequired[Annotated[list[int], "The steps whose reply was replaced in a rewind."]]
    by_hand: NotRequired[Annotated[list[int], "The steps whose reply a person typed."]]
    warnings: NotRequired[Annotated[list[str], "Those of a run that verified."]]
    checked_runs: NotRequired[Annotated[list[str], "The earlier runs that were bundled, and verified too."]]
    unchecked_runs: NotRequired[Annotated[list[str], "The earlier runs that are cited, and not bundled."]]


class Outline(TypedDict):
    """Enough of a proof to say what it discloses."""

    start: Start
    steps: Annotated[list[Step], "Their requests and replies may be left empty."]
    stderr: str
    earlier: Annotated[int, "How many runs its evidence holds."]


class Claim(TypedDict):
    """A proof whose shape and chain are sound, or else the verdict on it. Nothing has been run."""

    proof: Bundle | None
    parts: Parts | None
    caveat: Annotated[str, "Says which replies a person wrote, if any."]
    warnings: list[str]
    verdict: VerdictJson | None
