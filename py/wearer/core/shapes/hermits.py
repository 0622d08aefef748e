"""What can be learned about a hermit, a model or some data without running anything."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from wearer.core.shapes.forms import InputField
from wearer.core.shapes.track_records import TrackRecord
from wearer.errors import Problem

Capability = Literal["infer", "http_get", "query"]
StepKind = Literal["infer", "http_get", "query", "ask"]
BudgetName = Literal["seconds", "memory_mb", "infer_calls", "http_calls", "query_calls", "output_mb"]


class CardJson(TypedDict):
    """A card as we write it. Keys that we do not read may stand beside these."""

    id: str
    version: str
    world: str
    skill: str
    interface: str
    invocation: str
    url: str
    content_hash: str
    required_capabilities: list[str]
    allowed_domains: list[str] | None
    required_secrets: list[dict[str, str]]
    buffer_bytes: int
    asks: NotRequired[Annotated[bool, "It may put questions to its wearer."]]


class Listed(TypedDict):
    card: CardJson
    source: Annotated[str, "Where the card came from."]
    signer: NotRequired[Annotated[str | None, "The key that signed it, as `SHA256:…`. Null if none did."]]


class FoundJson(TypedDict):
    cards: list[Listed]
    problems: list[Problem]
    exact: Annotated[bool, "The text named one card, and did not merely match it."]


class SecretNeed(TypedDict):
    name: str
    about: str
    optional: bool
    host: str
    place: Literal["header", "param", "basic", ""]
    field: str
    prefix: str
    as_text: bool


class DeclaredHost(TypedDict):
    host: str
    private: bool
    suggested: Annotated[bool, "A consent form may start with this host granted."]


class BudgetAdvice(TypedDict):
    defaults: dict[BudgetName, float]
    suggested: Annotated[dict[str, float], "The figures on the card."]
    ranges: dict[BudgetName, tuple[float, float]]


class Sheet(Listed):
    provenance: bool
    size: int
    python: Annotated[bool, "It looks like a Python hermit. Only reading its source can tell."]
    capabilities: list[Capability]
    imports: list[str]
    extras: dict[str, Any]
    hosts: list[DeclaredHost]
    hosts_complete: Annotated[bool, "False where some of the card's hosts cannot be read."]
    secrets: list[SecretNeed]
    wants_secret_as_text: bool
    price: NotRequired[Annotated[str, "The publisher's word, in a sentence. Empty if the card has none."]]
    takes_follow_ups: bool
    takes_notes: bool
    inputs: Annotated[list[InputField], "Empty for a hermit that takes one task."]
    asks: bool
    example_dataset: str
    recording: str
    budget: BudgetAdvice
    track_record: NotRequired[Annotated[TrackRecord, "If the card has one. A page must ask for it."]]


class PassageJson(TypedDict):
    text: str
    runtime: bool


class Change(TypedDict):
    field: str
    before: str
    after: str


class Update(Listed):
    """Another shell, or another signer's card, that an index now lists under a mounted id."""

    changes: list[Change]
    warning: NotRequired[Annotated[str, "A sentence, if the key that the mount pins did not sign it."]]


class Pin(TypedDict):
    """What a mount holds its id to."""

    hash: str
    signer: str | None


class Recheck(TypedDict):
    """What became of a mounted hermit at the address that it came from."""

    result: Literal["unchanged", "changed", "delisted", "unreachable"]
    why: Annotated[str, "Why it is unreachable."]
    update: Update | None


class ToolOptions(TypedDict, total=False):
    """What a model's arguments to a tool give to `wear`."""

    task: str
    inputs: dict[str, Any]


class ToolDeclaration(TypedDict):
    name: str
    description: str
    parameters: Annotated[dict[str, Any], "A JSON Schema."]


class Connection(TypedDict):
    ok: bool
    url: str
    models: list[str]
    problem: Problem | None


class TableReading(TypedDict, total=False):
    """Overrules the loader's guesses. Rows are counted from 1, as in the file."""

    header_row: Annotated[int, "0 where there is none."]
    decimal_mark: Literal[".", ","]
    date_order: Literal["dmy", "mdy", "ymd"]
    types: Annotated[dict[str, Literal["text", "number", "date"]], "By column name."]
    leave_out: Annotated[list[int], "In place of the rows that were taken for totals."]


class FileReading(TableReading, total=False):
    encoding: str
    sheets: Annotated[dict[str, TableReading], "For one sheet, over the file's own choices."]


class DataFile(TypedDict):
    name: str
    sha256: Annotated[str, "Of the original bytes."]
    reading: NotRequired[FileReading]
    edition: NotRequired[Annotated[int, "Of the rules that it was read by, where the first would differ."]]


class ColumnJson(TypedDict):
    name: str
    type: str


class TableJson(TypedDict):
    name: str
    file: str
    rows: int
    columns: list[ColumnJson]
    first_rows: list[list[str | None]]
    part: Annotated[str, "The name of its sheet or list within the file, or empty."]
    source: Annotated[int, "The position of its file, from 0."]
    reading: Annotated[TableReading, "What was used, whether chosen or guessed."]
    encoding: Annotated[str, "Empty if the file is not text."]


ReadingChoice = Literal["encoding", "header_row", "leave_out", "types", "decimal_mark", "date_order"]
FindingKind = Literal[
    "note",
    "encoding",
    "above_header",
    "taken_for_header",
    "taken_for_data",
    "rows_left_out",
    "rows_kept",
    "rows_absent",
    "kept_as_text",
    "text_among_numbers",
    "merged_numbers",
    "guessed_mark",
    "unknown_mark",
    "guessed_order",
    "unknown_order",
    "mixed_orders",
]


class FindingJson(TypedDict):
    kind: FindingKind
    file: str
    table: Annotated[str, "Empty if it is about the whole file."]
    column: Annotated[str, "Empty if it is about no one column."]
    text: str
    choice: Annotated[ReadingChoice | None, "The choice that would overrule it."]
    advice: Annotated[str, "How to use that choice, with {} in place of its name."]


class Preview(TypedDict):
    files: list[DataFile]
    tables: list[TableJson]
    findings: list[FindingJson]
    warnings: Annotated[list[str], "Each finding as a sentence."]
