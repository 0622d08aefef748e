"""The three functions that a hermit may import: text in, text out."""

from dataclasses import dataclass, field

from wearer.core.shapes.records import Notes
from wearer.errors import Paused


@dataclass(frozen=True)
class Answer:
    reply: str
    by: str  # who answered
    allowed: str = ""  # the grant or decision that let the call through, or that refused it
    notes: Notes = field(default_factory=Notes)
    # Why the reply may not be whole. The run pauses with this, and holds the reply for the wearer to accept.
    doubt: Paused | None = None
