"""What a reader of a run's answer must know: which of its replies were not whole, or came with a doubt.

These follow from the steps, so whoever holds the proof gets the same ones.
"""

from collections.abc import Iterator, Sequence

from wearer.core.shapes.records import Step
from wearer.core.text import listed
from wearer.errors import quoted

_MOST_REMARKS = 20
_LONGEST_REMARK = 2000
_REPLY_OF = {"infer": "model's reply", "http_get": "page", "query": "query's result"}


def run_warnings(steps: Sequence[Step]) -> list[str]:
    return [*_cut_to_buffer(steps), *_cut_to_cap(steps), *_remarks(steps)]


def inherited(fingerprint: str, warnings: Sequence[str]) -> list[str]:
    """For a run that was given something from the run which has these."""
    return [f"From the earlier run {fingerprint[:12]}: {warning}" for warning in warnings]


def _cut_to_buffer(steps: Sequence[Step]) -> Iterator[str]:
    for capability, what in _REPLY_OF.items():
        if cut := [step for step in steps if step["import"] == capability and step["notes"].get("cut_from")]:
            yield f"The {what} at {_at(cut)} was cut to fit the hermit's buffer, so it saw only the start."


def _cut_to_cap(steps: Sequence[Step]) -> Iterator[str]:
    cut: list[Step] = []
    sql, rows = "", 0  # of the query that was last cut
    for step in steps:
        if step["import"] != "query":
            continue
        # How our kits ask for the rest of a result.
        if cut and step["request"] == f"SELECT * FROM (\n{sql}\n) LIMIT -1 OFFSET {rows}":
            if "rows" not in step["notes"]:
                continue
            cut.pop()
        else:
            sql, rows = step["request"].rstrip("; \t\r\n").strip(), 0
        if step["notes"].get("truncated"):
            cut.append(step)
            rows += count if isinstance(count := step["notes"].get("rows"), int) else 0
        else:
            rows = -1
    if cut:
        yield f"The query at {_at(cut)} has more rows than one reply holds, so the hermit saw only the first."


def _remarks(steps: Sequence[Step]) -> Iterator[str]:
    """Each query of a table repeats its warnings, which are said once. A proof may hold any text."""
    by_words: dict[str, list[Step]] = {}
    for step in steps:
        if words := step["notes"].get("warning"):
            by_words.setdefault(quoted(words, _LONGEST_REMARK)[1:-1].removesuffix("."), []).append(step)
    for words, where in list(by_words.items())[:_MOST_REMARKS]:
        yield f"{_at(where).capitalize()}: {words}."
    if rest := [step for where in list(by_words.values())[_MOST_REMARKS:] for step in where]:
        yield f"There are further warnings, at {_at(rest)}."


def _at(steps: Sequence[Step]) -> str:
    return f"step{'s' * (len(steps) > 1)} {listed([step['n'] for step in steps])}"
