"""Which model a run's record says answered it."""

import re
from collections.abc import Iterable

from wearer.core.shapes.records import Proof

_ADDRESS = re.compile(r" at https?://\S+$")


def model_named(brains: Iterable[str]) -> str | None:
    """From their names in receipts. A run that went on with another model has both."""
    return ", ".join(dict.fromkeys(_ADDRESS.sub("", name) for name in brains)) or None


def model_of(proof: Proof) -> str | None:
    return model_named(step["by"] for step in proof["steps"] if step["import"] == "infer")
