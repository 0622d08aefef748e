"""From what a person or a program calls a hermit, which may be a path, to what the resolver takes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from wearer.core.cards.addresses import lacks_scheme
from wearer.core.ports import Json
from wearer.core.shapes.options import Reference
from wearer.errors import WrongCall

SCRIPT = "agent.py"
File = str | os.PathLike[str]


@dataclass(frozen=True)
class Untrusted:
    """A name from a model or a stranger. It is an id or a public https address, and never a path."""

    text: str

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise WrongCall("`Untrusted` takes text.")


# An id, a card's URL, file, folder or JSON text, a .wasm file, a script, or the card itself.
CardName = File | Mapping[str, Any] | Untrusted


def text_of(value: object, name: str) -> str | None:
    if not isinstance(value, str | os.PathLike | None):
        raise WrongCall(f"`{name}` must be text or a path.")
    return None if value is None else os.fspath(value)


def script_in(folder: Path) -> Path | None:
    """A folder with a card is a hermit that is already built, whatever else lies in it."""
    is_source = os.path.isfile(folder / SCRIPT) and not os.path.isfile(folder / "card.json")  # noqa: PTH113
    return folder / SCRIPT if is_source else None


@dataclass(frozen=True)
class Name:
    """Which hermit is meant."""

    card: str | Json | Path | None = None  # as in a Reference, or a script
    id: str = ""  # what the roster is asked for
    index: str | None = None
    shell: Path | bytes | None = None  # stands in for the download
    hash: str | None = None
    source: str | None = None
    anywhere: bool = False
    untrusted: bool = False  # it may lead to no file and no private host

    @property
    def reference(self) -> Reference:
        return cast(Reference, {key: getattr(self, key) for key in Reference.__annotations__})


def read_name(
    card: CardName | None,
    index: File | None = None,
    shell: File | bytes | None = None,
    pin: str | None = None,
) -> Name:
    file = shell if shell is None or isinstance(shell, bytes) else Path(text_of(shell, "shell") or "")
    name = Name(index=text_of(index, "index"), shell=file, hash=pin)
    if isinstance(card, Untrusted):
        return replace(name, card=card.text, id=card.text.strip(), untrusted=True)
    if not isinstance(card, str | os.PathLike):
        return replace(name, card=cast(Json | None, card))
    name, text = replace(name, id=card.strip() if isinstance(card, str) else ""), os.fspath(card)
    if text and "://" not in text and not text.lstrip().startswith(("{", "[")):
        is_remote = lacks_scheme(text) and not os.path.exists(text.partition("/")[0])  # noqa: PTH110
        if text.endswith(".wasm") and not is_remote:
            return replace(name, shell=Path(text))
        # An id may end in .py too, though it has no folder in it.
        is_script = text.endswith(".py") and (os.path.isfile(text) or ("/" in text and not is_remote))  # noqa: PTH113
        if script := script_in(Path(text)) or (Path(text) if is_script else None):
            return replace(name, card=script)
        for path in (Path(text) / "card.json", Path(text)):
            if os.path.isfile(path):  # noqa: PTH113 (never raises)
                return replace(name, card=path.resolve().as_uri())
    return replace(name, card=text)
