"""A run's choices on this computer: those of `shapes.options`, with paths where a page has files."""

from pathlib import Path
from typing import Any, TypedDict

from wearer.cards.card import Card
from wearer.shells.shell import Shell


class LocalChoices(TypedDict, total=False):
    # Which hermit. `naming.named` gives these.
    card: Any  # as in Reference, or the Path of a script
    name: str  # what the roster is asked for
    index: str | None
    shell: Path | bytes | None  # stands in for the download
    hash: str | None
    source: str
    anywhere: bool
    untrusted: bool  # the name may lead to no file and no private host
    obtained: tuple[Card, Shell]  # what `obtain` gave earlier, for many runs of one hermit

    # A caller's values, unchecked until the core reads them as Choices.
    task: Any
    args: Any
    notes: Any
    follow: Any
    brain: Any
    grants: Any  # `query` holds Paths
    reading: Any
    secrets: Any
    approvals: Any
    budget: Any
    pay: Any
    rewind: Any
    accept: Any
    warnings: Any

    resume: Any  # a proof, or its Path
    ledger_home: Path  # for a worker whose own home may be another
