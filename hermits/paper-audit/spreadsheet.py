"""Every check as CSV."""

import csv
import io

from figures import Check

_OUTCOMES = {False: "inconsistent", True: "consistent", None: "not checked"}


def as_csv(checks: list[Check]) -> str:
    """Findings first. The mark at the start tells a spreadsheet that the file is UTF-8."""
    out = io.StringIO()
    rows = csv.writer(out)
    rows.writerow(["outcome", "kind", "detail", "passage"])
    for outcome, name in _OUTCOMES.items():
        for check in checks:
            if check.consistent is outcome:
                rows.writerow([name, check.kind, _text(check.detail), f"“{_printable(check.sentence)}”"])
    return f"\ufeff{out.getvalue()}"


def _text(cell: str) -> str:
    """A spreadsheet would take a cell that opens with a sign for a formula."""
    cell = _printable(cell)
    return cell if cell[:1].isalnum() else f"“{cell}”"


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))
