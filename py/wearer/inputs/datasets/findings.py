"""What the loader guessed, left out or doubts, as data. `sentence` and the page put it into words."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wearer.core.shapes.hermits import FindingJson, FindingKind, ReadingChoice
from wearer.errors import quoted

# The choice that overrules each kind, and advice in which {} stands for its name in an API or on the page.
_REMEDIES: dict[FindingKind, tuple[ReadingChoice, str]] = {
    "encoding": (
        "encoding",
        "If that is wrong, set {}: for example cp1252 (Western), cp1250 (Central European), "
        "cp1254 (Turkish) or cp1257 (Baltic).",
    ),
    "above_header": ("header_row", "If that is wrong, set {}."),
    "taken_for_header": ("header_row", "If it is data, set {} to 0."),
    "taken_for_data": ("header_row", "If it is the header, set {}."),
    "rows_left_out": ("leave_out", "To keep any, set {}."),
    "rows_kept": ("leave_out", "To drop any, set {}."),
    "rows_absent": ("leave_out", "Correct {}."),
    "kept_as_text": ("types", "If it holds numbers, set that in {}."),
    "text_among_numbers": ("types", "Mend the file, or set the column to number in {} to make that NULL."),
    "merged_numbers": ("types", "If they are versions or codes, set the column to text in {}."),
    "guessed_mark": ("decimal_mark", "If that is wrong, set {}."),
    "unknown_mark": ("decimal_mark", "Set {}."),
    "guessed_order": ("date_order", "If the order is wrong, set {}."),
    "unknown_order": ("date_order", "Set {}."),
    "mixed_orders": ("date_order", "Mend them, or set {}."),
}


class Finding(NamedTuple):
    text: str
    kind: FindingKind = "note"
    table: str = ""
    column: str = ""
    file: str = ""
    source: int = 0  # the file's position, as two may have one name

    def to_json(self) -> FindingJson:
        choice, advice = _REMEDIES.get(self.kind, (None, ""))
        return {
            "kind": self.kind,
            "file": self.file,
            "table": self.table,
            "column": self.column,
            "text": self.text,
            "choice": choice,
            "advice": advice,
        }

    def sentence(self) -> str:
        table = f"Table {quoted(self.table)}: " if self.table else ""
        choice, advice = _REMEDIES.get(self.kind, (None, ""))
        return f"{quoted(self.file)}: {table}{self.text} {advice.format(f'`{choice}`')}".rstrip()


@dataclass(frozen=True)
class Warn:
    """Collects findings, each once. `replace` gives one that adds to the same, about a table or a column."""

    found: dict[Finding, None] = field(default_factory=dict)
    table: str = ""
    column: str = ""

    def __call__(self, text: str, kind: FindingKind = "note") -> None:
        self.found[Finding(text, kind, self.table, self.column)] = None

    def take(self, other: "Warn") -> None:
        for finding in other.found:
            self(finding.text, finding.kind)
