"""A run's steps rest on the names and scales that it saw, so it keeps the rules that it began with."""

from dataclasses import dataclass, field

from wearer.inputs.datasets import EDITION
from wearer.inputs.datasets.findings import Warn


@dataclass
class Edition:
    number: int = EDITION
    warn: Warn = field(default_factory=Warn)
    mattered: bool = False  # if not, the first edition reads the file alike, and a proof names none

    def revises(self) -> bool:
        """Whether a rule of the second edition applies. Ask last, once the rule has found its case."""
        if self.number < 2:
            self.warn(
                "This run began under an earlier release, so the file is read as it was then. A new run "
                "may find other tables, names or figures in it, and is likelier to be right."
            )
            return False
        self.mattered = True
        return True
