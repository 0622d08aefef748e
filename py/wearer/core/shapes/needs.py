"""What Python asks its host for, and the answers. `Ask` pairs them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NotRequired, Protocol, TypedDict, final, overload

from wearer.core.shapes.forms import HermitQuestion
from wearer.core.shapes.hermits import Capability
from wearer.core.shapes.options import RememberedGrant
from wearer.core.shapes.payments import (
    Agreed,
    Declined,
    InvoiceNeed,
    InvoicePaid,
    LedgerNeed,
    LedgerState,
    PaymentNeed,
    SignatureNeed,
    Signed,
)

Decision = Literal["once", "run", "remember", "deny"]


class Attachment(Protocol):
    """Bytes that stay in a JavaScript Blob until they are read."""

    @property
    def blob(self) -> Any: ...
    def read(self) -> bytes: ...


@final
class Failure(TypedDict):
    failure: str


@final
class Attached(TypedDict):
    attachment: Attachment


Question = TypedDict(
    "Question",
    {
        "import": Capability,
        "scope": Annotated[str, 'What "run" and "remember" would allow: "infer", "query", or a host.'],
        "request": Annotated[str, "The exact prompt, URL or SQL."],
        "card": str,
        "hash": str,
    },
)


class ApprovalNeed(Question):
    kind: Literal["approval"]


@final
class Decided(TypedDict):
    decision: str


class RememberedNeed(TypedDict):
    """The approvals that are remembered at this moment."""

    kind: Literal["remembered"]


class Remembered(TypedDict):
    grants: list[RememberedGrant]


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Prompt(TypedDict):
    """A request, worded for a model that knows nothing of hermits: as one text, and as chat messages."""

    prompt: str
    messages: list[Message]


class ReplyNeed(Prompt):
    kind: Literal["reply"]
    request: str


@final
class Replied(TypedDict):
    text: str
    tokens_in: NotRequired[int]
    tokens_out: NotRequired[int]
    finish_reason: NotRequired[Annotated[str, 'In the API\'s own word. One such as "length" pauses the run.']]
    prompt_cut: NotRequired[Annotated[bool, "The model did not see all of the prompt. It pauses the run."]]
    warning: NotRequired[Annotated[str, "Shown beside the answer, or as the cause of a cut."]]


class QuestionNeed(HermitQuestion):
    kind: Literal["question"]


@final
class Answered(TypedDict):
    text: str


class ProbeNeed(TypedDict):
    kind: Literal["probe"]
    url: str


class Probed(TypedDict):
    reachable: Annotated[bool, "A request that needs no CORS got through."]
    redirects: bool
    permission: Annotated[str, "The state of the browser's permission for local addresses."]
    page: str
    safari: bool


class HttpRequest(TypedDict):
    method: str
    url: str
    headers: Mapping[str, str]
    body: str | None
    timeout: float
    limit: int


class FetchNeed(HttpRequest):
    """The page sends it."""

    kind: Literal["fetch"]
    reach: Annotated[list[str] | None, "Where redirects may lead: anywhere if null, nowhere if empty."]


class XhrNeed(HttpRequest):
    """The worker sends it, without blocking, so that it can break off a reply that passes the limit."""

    kind: Literal["xhr"]


class RelayNeed(HttpRequest):
    """The companion sends it."""

    kind: Literal["relay"]
    pin: Annotated[str | None, "Set when the reply should be a shell."]


@final
class Fetched(TypedDict):
    status: int
    url: str
    headers: dict[str, str]
    attachment: Attachment
    digest: NotRequired[Annotated[str, "Of a shell. A page on plain http cannot compute it."]]


class ShellNeed(TypedDict):
    """The caller's own shell, a copy that the page holds, or else the one at `url`."""

    kind: Literal["shell"]
    url: str | None
    pin: str | None
    limit: int
    kept: Annotated[bool, "The copy that a stored run keeps will do."]


class ProofNeed(TypedDict):
    kind: Literal["proof"]


class FileNeed(TypedDict):
    kind: Literal["file"]
    position: int


class KitNeed(TypedDict):
    """A zip of the runtime that Python hermits are packed with."""

    kind: Literal["kit"]


class BundleNeed(TypedDict):
    """A zip of modules that are fetched only when they are first used."""

    kind: Literal["bundle"]
    name: str


class StartedNeed(TypedDict):
    """The memory that was kept under this key."""

    kind: Literal["started"]
    key: str


class LogNeed(TypedDict):
    """Once it has stored the run's start, the page names the file to log its steps to."""

    kind: Literal["log"]


class LogName(TypedDict):
    name: str | None


class LibraryNeed(TypedDict):
    """The worker must install Python's files. It has no answer."""

    kind: Literal["library"]


class GuestNeed(TypedDict):
    """The worker must run the guest that Python has linked. It has no answer."""

    kind: Literal["guest"]


NeedJson = (
    ApprovalNeed
    | RememberedNeed
    | ReplyNeed
    | QuestionNeed
    | ProbeNeed
    | FetchNeed
    | XhrNeed
    | RelayNeed
    | ShellNeed
    | ProofNeed
    | FileNeed
    | KitNeed
    | BundleNeed
    | StartedNeed
    | LogNeed
    | LibraryNeed
    | GuestNeed
    | PaymentNeed
    | SignatureNeed
    | InvoiceNeed
    | LedgerNeed
)


class Ask(Protocol):
    """Gives the answer to a need, or raises Need or Paused."""

    @overload
    def __call__(self, need: ApprovalNeed, /) -> Decided | Failure: ...
    @overload
    def __call__(self, need: RememberedNeed, /) -> Remembered: ...
    @overload
    def __call__(self, need: ReplyNeed, /) -> Replied | Failure: ...
    @overload
    def __call__(self, need: QuestionNeed, /) -> Answered | Failure: ...
    @overload
    def __call__(self, need: ProbeNeed, /) -> Probed: ...
    @overload
    def __call__(self, need: FetchNeed | XhrNeed | RelayNeed | ShellNeed, /) -> Fetched | Failure: ...
    @overload
    def __call__(self, need: ProofNeed | FileNeed | KitNeed | BundleNeed, /) -> Attached: ...
    @overload
    def __call__(self, need: StartedNeed, /) -> Attached | Failure: ...
    @overload
    def __call__(self, need: LogNeed, /) -> LogName: ...
    @overload
    def __call__(self, need: PaymentNeed, /) -> Agreed | Declined | Failure: ...
    @overload
    def __call__(self, need: SignatureNeed, /) -> Signed | Declined | Failure: ...
    @overload
    def __call__(self, need: InvoiceNeed, /) -> InvoicePaid | Failure: ...
    @overload
    def __call__(self, need: LedgerNeed, /) -> LedgerState | Failure: ...
    def __call__(self, need: Any, /) -> Any: ...
