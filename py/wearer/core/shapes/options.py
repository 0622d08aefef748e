"""What a wearer chooses. Callers' values arrive unchecked, and `runs.request` reads them."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from wearer.core.shapes.forms import InputDocument
from wearer.core.shapes.hermits import FileReading
from wearer.core.shapes.notes import Note
from wearer.core.shapes.payments import PayJson
from wearer.core.shapes.records import Proof, Step

Mode = Literal["allow", "ask", "deny"]
Dialect = Literal["openai", "responses", "anthropic", "gemini"]
Readings = FileReading | list[FileReading | None]  # for all files, or for each


class EndpointJson(TypedDict):
    kind: Dialect
    url: str
    model: str
    key: NotRequired[str]
    preset: NotRequired[Annotated[str, "Refines headers and advice."]]
    tools: NotRequired[Annotated[Literal["prompt"], "Puts a hermit's tools in the prompt."]]
    max_tokens: NotRequired[int]
    workspace: NotRequired[Annotated[str, "For an Anthropic key that can act in several workspaces."]]


class AskedBrain(TypedDict):
    """A brain that the host asks for each reply: a function, a person or a command."""

    kind: Literal["asked"]
    name: str


class SecretJson(TypedDict):
    host: str
    header: NotRequired[str]
    param: NotRequired[str]
    basic: NotRequired[Annotated[bool, 'The value is "user:password", or a key that is the user name.']]
    value: str
    variable: NotRequired[Annotated[str, "In a terminal, where `value` came from. A run keeps this name."]]


class BudgetJson(TypedDict, total=False):
    seconds: float
    memory_mb: int
    infer_calls: int
    http_calls: int
    query_calls: int
    output_mb: float


class Rewind(TypedDict):
    step: int
    reply: NotRequired[str]


class HostGrants(TypedDict, total=False):
    http_get: list[str]


class RememberedGrant(TypedDict):
    scope: str
    card: str
    hash: str
    expires: int


class Reference(TypedDict, total=False):
    """Names a hermit."""

    card: Annotated[str | dict[str, Any] | None, "An id, a card's address, its JSON text, or the card."]
    source: Annotated[str, "Where a card object came from, as `find` reports it."]
    hash: Annotated[str, "A SHA-256. Any other shell is refused, whatever the card says."]
    anywhere: Annotated[bool, "If the card's address fails, take the same bytes from wherever they are."]


class Giving(TypedDict, total=False):
    """What joins a task from earlier runs. The run's proof cites it."""

    notes: Annotated[list[Note], "Their text goes after the task. A flagged one is refused."]
    follow: Annotated[Proof, "An ended run, whose task and answer go before the task."]


class RunOptions(Giving, total=False):
    """The options of `wear` that are the same in every language."""

    task: str
    args: list[str]
    inputs: Annotated[dict[str, Any], "By name, for a card that has `inputs`."]
    documents: Annotated[list[InputDocument], "Those that the first argument was read from."]
    secrets: list[SecretJson]
    approvals: Annotated[dict[str, Mode], "By import or host. What is granted and not named is allowed."]
    private: Annotated[
        bool, "The task or data is the wearer's own, so a host that is not named is asked for."
    ]
    warnings: Annotated[list[str], "Those of the document that the task was read from."]
    rewind: Rewind
    accept: Annotated[Step, "The reply that the resumed run holds, to go on with as it is."]
    reading: Annotated[Readings, "Overrules the guesses about the files in `grants.query`."]
    budget: BudgetJson


class FileTerms(TypedDict):
    name: str
    reading: FileReading


class TermsJson(TypedDict):
    """What a run gets. Its host stores this with it, and one from an earlier release may lack any key."""

    model: Annotated[str | None, "Null if it needs none."]
    hosts: list[str]
    approvals: Annotated[dict[str, Mode], "As the wearer named them."]
    modes: Annotated[dict[str, Mode], "As they hold, for each import and each granted host."]
    remembered: Annotated[dict[str, int], "Until when a scope needs no asking, whose mode is to ask."]
    private: bool
    files: list[FileTerms]
    secret_hosts: list[str]
    budget: BudgetJson
    pay: NotRequired[PayJson]
    warnings: Annotated[list[str], "About what it was given. Those about its steps follow from them."]
