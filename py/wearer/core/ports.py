"""What the core needs from its surroundings. `browser` and `native` each supply one set."""

import time
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NewType, Protocol

from wearer.core.shapes.events import Stream, WearEvent
from wearer.core.shapes.needs import Ask, NeedJson

# JSON whose shape is somebody else's: a card as published, or a model API's. Ours are in `shapes`.
Json = dict[str, Any]

# A host function returns this, in place of a length or an errno, to unwind the guest.
HALT = -1


class Memory(Protocol):
    """A guest's memory. Callers check the bounds."""

    def size(self) -> int: ...
    def read(self, at: int, length: int) -> bytes: ...
    def write(self, at: int, data: bytes) -> None: ...


# A copy of a guest's whole memory, in its engine's own form.
Image = NewType("Image", object)


class Guest(Memory, Protocol):
    """An instance of a shell. The last two are only for one that takes steps."""

    def stack_pointer(self) -> int: ...
    def image(self) -> Image: ...


# Yields the name of each export to call, and is sent its result.
Calls = Callable[[Guest], Generator[str, int | None, None]]


class DirectOutput(NamedTuple):
    """Lets an engine whose calls are costly show whole text itself, in place of a run of `fd_write` calls."""

    room: Callable[[int], int]  # the bytes that a descriptor may take so, until the next call of any kind
    taken: Callable[[str], None]  # what it took, to be told before that call


class HostFunction(NamedTuple):
    module: str
    name: str
    signature: str  # "i" is i32 and "I" is i64, as in "iI:i". Arguments arrive signed.
    call: Callable[..., int]
    # For an engine that can suspend its guest: `call`, but it raises a Need, and is then called again.
    waiting: Callable[..., int] | None = None
    direct: DirectOutput | None = None


class Engine(Protocol):
    def compile(self, parts: Sequence[bytes | memoryview]) -> object:
        """Compiles the module that `parts` make up, or raises Refused."""

    def run(
        self, module: object, imports: Sequence[HostFunction], calls: Calls, image: Image | None
    ) -> str | None:
        """Makes the calls on a new instance, with that memory. Returns the engine's words if it trapped.

        It may raise a Need to have the guest run outside Python, and is called again once that has ended.
        """

    def keep(self, key: str, image: Image) -> None:
        """For later runs and processes, where there is room."""

    def recall(self, key: str) -> Image | None:
        """Exactly what was kept under this key, or nothing. It may raise a Need."""


@dataclass(frozen=True)
class Request:
    url: str = field(repr=False)  # may hold a secret, like the headers
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: str | None = None
    timeout: float = 30
    limit: int = 32 << 20
    # For a hermit's requests: the only origins that a transport which follows redirects may contact.
    reach: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Response:
    status: int
    url: str = field(repr=False)
    headers: Mapping[str, str]  # names in lower case
    body: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        return self.body.decode("utf-8-sig", errors="replace")


class NoResponse(Exception):
    """A request that got no reply. A browser hides most causes behind "blocked"."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.kind = kind

    def __str__(self) -> str:
        return {
            "timeout": "it timed out",
            "too_large": "its reply is too large",
            "unreachable": "the connection failed",
            "missing": "there is no such file, or it cannot be read",
            "blocked": "it is down, or the request was probably blocked by CORS",
        }[self.kind]


class Transport(Protocol):
    def send(self, request: Request) -> Response:
        """Raises NoResponse. A browser follows redirects by itself; other transports return them."""


class Need(BaseException):
    """Something that only arrives asynchronously. The work is unwound, and done again with the answer."""

    def __init__(self, need: NeedJson) -> None:
        super().__init__(need["kind"])
        self.need = need


@dataclass(frozen=True)
class Ports:
    engine: Engine
    transport: Transport
    emit: Callable[[WearEvent], None]
    write: Callable[[Stream, str], None]
    sleep: Callable[[float], None]
    ask: Ask


def now_ms() -> int:
    return int(time.time() * 1000)
