"""Our errors, sorted by who must act. Each message names the cause and the next step."""

from enum import StrEnum, auto
from typing import Literal, TypedDict


class Code(StrEnum):
    """Every error that a program can meet, on either host. docs/errors.md says what each means."""

    __repr__ = str.__repr__  # a printed result then reads as its JSON does

    ANSWER_NEEDED = auto()
    APPROVAL_NEEDED = auto()
    BAD_ANSWER = auto()
    BAD_BATCH = auto()
    BAD_BRAIN = auto()
    BAD_CARD = auto()
    BAD_DATASET = auto()
    BAD_DEPENDENCY = auto()
    BAD_DOCUMENT = auto()
    BAD_EVALUATION = auto()
    BAD_FILE = auto()
    BAD_GRANT = auto()
    BAD_INPUT = auto()
    BAD_KEY = auto()
    BAD_LIMIT = auto()
    BAD_LISTING = auto()
    BAD_NOTE = auto()
    BAD_OPTION = auto()
    BAD_PIN = auto()
    BAD_POINTER = auto()
    BAD_PROOF = auto()
    BAD_REVIEW = auto()
    BAD_REPLY = auto()
    BAD_SCRIPT = auto()
    BAD_SECRET = auto()
    BAD_SHELL = auto()
    BAD_SIGNATURE = auto()
    BAD_TASK = auto()
    BAD_WALLET = auto()
    BATCH_RUNNING = auto()
    BROKEN_PROOF = auto()
    BROKEN_SIGNATURE = auto()
    BUDGET_HTTP_CALLS = auto()
    BUDGET_INFER_CALLS = auto()
    BUDGET_MEMORY = auto()
    BUDGET_OUTPUT = auto()
    BUDGET_QUERY_CALLS = auto()
    BUDGET_SECONDS = auto()
    CARD_MISSING = auto()
    CARD_UNREACHABLE = auto()
    COMPANION_UNREACHABLE = auto()
    CRASHED = auto()
    DATASET_NEEDED = auto()
    DATASET_TOO_LARGE = auto()
    DENIED = auto()
    DIVERGED = auto()
    DOCUMENT_TOO_LARGE = auto()
    EMPTY_REPLY = auto()
    EXIT = auto()
    EXTRA_MISSING = auto()
    FLAGGED_NOTE = auto()
    FOLDER_TAKEN = auto()
    FOREIGN_FOLDER = auto()
    FOREIGN_RESULTS = auto()
    HASH_MISMATCH = auto()
    INDEX_MISSING = auto()
    INDEX_UNREACHABLE = auto()
    LINK_UNREACHABLE = auto()
    LOCAL_BLOCKED = auto()
    MANY_CARDS = auto()
    MEMORY_NEEDED = auto()
    MODEL_ERROR = auto()
    MODEL_REFUSED = auto()
    MODEL_UNREACHABLE = auto()
    MOUNT_CHANGED = auto()
    NEW_RUN_NEEDED = auto()
    NEWER_FORMAT = auto()
    NO_CARD = auto()
    NO_CARDS = auto()
    NO_MEMORY = auto()
    NO_NOTE = auto()
    NO_RECORDING = auto()
    NO_RUN = auto()
    NO_SITE = auto()
    NO_START = auto()
    ORIGIN_REFUSED = auto()
    OTHER_SHELL = auto()
    OUT_OF_CREDIT = auto()
    PORT_TAKEN = auto()
    PROMPT_CUT = auto()
    PROOF_TOO_LARGE = auto()
    RATE_LIMITED = auto()
    REPLY_CUT = auto()
    REPLY_NEEDED = auto()
    REPLY_TOO_LARGE = auto()
    REQUEST_TOO_LARGE = auto()
    RUN_BUSY = auto()
    RUNTIME_FAILED = auto()
    SECRET_NEEDED = auto()
    SERVER_DOWN = auto()
    SHELL_NEEDED = auto()
    SHELL_TOO_LARGE = auto()
    SHELL_UNREACHABLE = auto()
    SLOW_DOCUMENT = auto()
    STALE_REPLY = auto()
    STOPPED = auto()
    STORAGE = auto()
    TOO_LARGE = auto()
    TRAP = auto()
    UNDECLARED_IMPORT = auto()
    UNFINISHED = auto()
    UNKNOWN_CARD = auto()
    UNKNOWN_IMPORT = auto()
    UNKNOWN_MODEL = auto()
    UNMOUNTED = auto()
    UNSUPPORTED_BROWSER = auto()
    UNSUPPORTED_SHELL = auto()
    WALLET_FAILED = auto()
    WORKER_FAILED = auto()
    WRONG_CALL = auto()
    WRONG_KEY = auto()


Status = Literal["done", "failed", "refused", "stopped", "paused"]


class Problem(TypedDict):
    code: Code
    message: str


class WearerError(Exception):
    """`code` is stable and for programs; the message is for people."""

    status: Status = "refused"
    step: int | None = None  # the journal step at fault, if one is

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message

    def to_json(self) -> Problem:
        return {"code": self.code, "message": self.message}


class Refused(WearerError):
    """The card, shell, proof or file cannot be used. Whoever supplied it must mend it."""


class WrongCall(WearerError, TypeError):
    """The calling program passed something that makes no sense."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.WRONG_CALL, message)


class Failed(WearerError):
    """The hermit broke a rule or ran over a budget."""

    status = "failed"


class Paused(WearerError):
    """The run can go on once the model's operator or the wearer has acted."""

    status = "paused"


class Stopped(WearerError):
    """The wearer ended the run."""

    status = "stopped"

    def __init__(self) -> None:
        super().__init__(Code.STOPPED, "The run was stopped. Everything answered so far is kept.")


def quoted(text: object, limit: int = 120) -> str:
    """Untrusted text, made short and printable for use inside a message."""
    shown = str(text)
    short = "".join(c if c.isprintable() else " " for c in shown[:limit])
    return f"“{short}…”" if len(shown) > limit else f"“{short}”"
