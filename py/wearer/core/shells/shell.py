"""A hermit's .wasm file: verified against its card, and capped before it is compiled."""

import hashlib
from functools import cached_property
from weakref import WeakValueDictionary

from wearer.core.cards.card import Card
from wearer.core.ports import Engine
from wearer.core.shapes.hermits import Capability
from wearer.core.shells import stepping, wasm
from wearer.core.shells.layout import Import, Layout, Limits, describe_signature, read_layout
from wearer.core.shells.signatures import CAPABILITIES, CAPABILITY_SIGNATURE, WASI_MODULE, WASI_SIGNATURES
from wearer.core.text import megabytes
from wearer.core.urls import BadUrl, parse_url
from wearer.errors import Code, Failed, Refused, quoted

MAX_SHELL = 128 << 20
PAGES_PER_MB = 16
TABLE_SLOTS_PER_MB = 2048
_in_use: WeakValueDictionary[str, "Shell"] = WeakValueDictionary()


class OtherBytes(Refused):
    """The file at hand is not the shell that is wanted, which may yet be found elsewhere."""


class Shell:
    def __init__(self, data: bytes, digest: str | None = None) -> None:
        """`digest` is for callers that have a faster SHA-256 than hashlib's."""
        if len(data) > MAX_SHELL:
            raise too_large()
        self.data = data
        self.digest = digest or hashlib.sha256(data).hexdigest()
        self._layout: Layout | None = None
        self._compiled: tuple[int, object] | None = None

    @property
    def layout(self) -> Layout:
        # Read late, so that a wrong hash is reported before anything else about the bytes.
        self._layout = self._layout or read_layout(self.data)
        return self._layout

    @property
    def capabilities(self) -> tuple[Capability, ...]:
        imported = {item.name for item in self.layout.imports if item.module == "env"}
        return tuple(name for name in CAPABILITIES if name in imported)

    @cached_property
    def takes_steps(self) -> bool:
        """Only for a shell that is verified and compiled."""
        return stepping.takes_steps(self.data, self.layout)

    def only_copy(self) -> "Shell":
        """An ended run holds its compiled shell until the collector comes, which may be many runs later."""
        return _in_use.setdefault(self.digest, self)

    def own_card(self, name: str) -> Card:
        """For a file that came without a card: it says only what the bytes say."""
        return Card(name.removesuffix(".wasm") or "shell", self.digest, self.capabilities)

    def damage(self) -> str | None:
        """Why these bytes are no whole module, and the cure. That says more than a wrong hash does."""
        try:
            list(wasm.sections(self.data))
        except Refused as error:
            return error.message
        return None

    def verify(self, card: Card) -> None:
        if self.digest != card.content_hash:
            why = self.damage() or "Get both again from their publisher."
            raise OtherBytes(
                Code.HASH_MISMATCH,
                f"This shell is not the one that the card pins. Nothing was run. {why} "
                f"The card says {card.content_hash}, and the file is {self.digest}.",
            )
        for item in self.layout.imports:
            _check_import(item, card)
        if self.layout.start_signature != ":":
            raise _not_a_command(Code.NO_START, "a `_start` function without parameters or results")
        if self.layout.exports.get("memory") != "memory":
            raise _not_a_command(Code.NO_MEMORY, "its memory as `memory`")

    def compiled(self, engine: Engine, memory_mb: int) -> object:
        kept = self._compiled  # read once, as runs in other threads may have other budgets
        if kept is None or kept[0] != memory_mb:
            kept = self._compiled = (memory_mb, engine.compile(self._capped(memory_mb)))
        return kept[1]

    def _capped(self, memory_mb: int) -> list[bytes | memoryview]:
        """The module with a maximum written into each memory and table: Go, for one, declares none."""
        allowance = {wasm.MEMORY: memory_mb * PAGES_PER_MB, wasm.TABLE: memory_mb * TABLE_SLOTS_PER_MB}
        parts: list[bytes | memoryview] = []
        view, copied = memoryview(self.data), 0
        for section, limits in sorted(self.layout.sized.values(), key=lambda sized: sized[0].start):
            spare = allowance[section.id] - sum(entry.least for entry in limits)
            if spare < 0:
                raise Failed(
                    Code.BUDGET_MEMORY,
                    f"This hermit needs more than its memory budget of {memory_mb} MB just to start. "
                    "Raise the budget if you trust it.",
                )
            body = wasm.encode_unsigned(len(limits))
            body += b"".join(_with_maximum(entry, spare // len(limits)) for entry in limits)
            parts += [
                view[copied : section.start],
                bytes([section.id]),
                wasm.encode_unsigned(len(body)),
                body,
            ]
            copied = section.end
        return [*parts, view[copied:]]


def shell_address(card: Card) -> str:
    """Where to fetch a card's shell. Only a card on this computer may name a file on it."""
    url = card.shell_url
    if not url:
        raise shell_needed(card)
    if url.startswith("file:") and card.source.startswith("file:"):
        return url
    try:
        return str(parse_url(url))
    except BadUrl as error:
        raise unfetchable(card, str(error)) from None


def shell_needed(card: Card) -> Refused:
    return Refused(
        Code.SHELL_NEEDED, f"{quoted(card.id)} has no address for its shell. Supply its .wasm file."
    )


def unfetchable(card: Card, why: str) -> Refused:
    where = quoted(card.shell_url)
    return Refused(
        Code.SHELL_UNREACHABLE,
        f"The shell at {where} could not be fetched: {why}. You can supply its .wasm file yourself.",
    )


def too_large() -> Refused:
    return Refused(
        Code.SHELL_TOO_LARGE,
        f"This shell is larger than the limit of {megabytes(MAX_SHELL)}. "
        "Ask its publisher for a stripped build.",
    )


def _with_maximum(limits: Limits, growth: int) -> bytes:
    most = limits.least + growth
    most = most if limits.most is None else min(most, limits.most)
    return limits.prefix + b"\x01" + wasm.encode_unsigned(limits.least) + wasm.encode_unsigned(most)


def _check_import(item: Import, card: Card) -> None:
    name = quoted(f"{item.module}.{item.name}")
    is_capability = item.module == "env" and item.name in CAPABILITIES
    expected = CAPABILITY_SIGNATURE if is_capability else None
    if item.module == WASI_MODULE:
        expected = WASI_SIGNATURES.get(item.name)
    if expected is None or item.kind != "function":
        raise Refused(
            Code.UNKNOWN_IMPORT,
            f"This shell imports the {item.kind} {name}. A hermit may import only WASI preview 1 "
            "and the functions env.infer, env.http_get and env.query. Tell its publisher.",
        )
    if item.signature != expected:
        raise Refused(
            Code.BAD_SIGNATURE,
            f"This shell imports {name} as {describe_signature(item.signature)}, "
            f"and it must be {describe_signature(expected)}. Tell its publisher.",
        )
    if is_capability and item.name not in card.capabilities:
        raise Refused(
            Code.UNDECLARED_IMPORT,
            f"This shell imports {name}, which its card does not declare. "
            "Ask its publisher to add it to `required_capabilities`.",
        )


def _not_a_command(code: Code, missing: str) -> Refused:
    return Refused(code, f"This shell does not export {missing}. Build it as a WASI command, not a library.")
