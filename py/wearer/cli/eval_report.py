"""What `wearer eval` prints. The table comes last, where a long list of failures cannot push it away."""

from collections.abc import Iterator, Sequence

from wearer.batches.evaluation.memory import Change
from wearer.batches.evaluation.trials import Judged, Trial
from wearer.core.cards.card import Card
from wearer.core.ports import Json
from wearer.core.runs.handover import handed_back
from wearer.core.text import counted, listed
from wearer.errors import quoted

Results = Sequence[tuple[Trial, Change | None]]
_HEADINGS = ("Model", "Passed", "Failed", "Not run", "Tokens in", "Tokens out", "Time")
_SHOWN = 300


def as_text(card: Card, results: Results) -> str:
    trials = [trial for trial, _ in results]
    blocks = [_failure(trial, each) for trial in trials for each in trial.having("failed")]
    blocks += [_not_run(trial) for trial in trials if trial.having("not_run")]
    blocks += [_changes(card, trial, change) for trial, change in results if change and not trial.halted]
    return "\n\n".join("\n".join(lines) for lines in [*blocks, _table(trials)])


def _failure(trial: Trial, judged: Judged) -> Iterator[str]:
    assert judged.run
    yield f"Failed with {trial.model}: {_named(judged)}"
    if judged.case.expected:
        yield f"  Expected  {quoted(judged.case.expected, _SHOWN)}"
    yield f"  Got       {_both_ends(judged.output or '')}"
    if judged.reason and (errors := handed_back(judged.run.output[1])["stderr"].strip()):
        yield f"  Stderr    {_both_ends(errors)}"
    yield from (f"  {said}" for said in [judged.reason, *judged.warnings] if said)
    yield f"  wearer runs show {judged.run.id}"


def _both_ends(text: str) -> str:
    """An answer often comes last, and so does the cause of a crash."""
    text, half = " ".join(text.split()), _SHOWN // 2
    return quoted(text if len(text) <= _SHOWN else f"{text[:half]} … {text[-half:]}", _SHOWN + 3)


def _named(judged: Judged) -> str:
    return f"case {judged.case.number:,}, {quoted(judged.case.about)}"


def _not_run(trial: Trial) -> Iterator[str]:
    yield f"Not run with {trial.model}, so neither right nor wrong:"
    by_reason: dict[str, list[Judged]] = {}
    for each in trial.having("not_run"):
        by_reason.setdefault(each.reason, []).append(each)
    for reason, same in by_reason.items():
        first = same[0]
        which = f"cases {listed([each.case.number for each in same])}" if same[1:] else _named(first)
        yield f"  {which}: {reason}"
        if first.run and not trial.halted:
            yield f"    wearer runs show {first.run.id}"


def _changes(card: Card, trial: Trial, change: Change) -> Iterator[str]:
    last = change.last
    shell = "" if last.shell == card.content_hash else f", of the shell {last.shell[:12]}"
    yield f"Since the last evaluation with {trial.model} ({last.passed:,} of {len(last.outcomes):,}{shell}):"
    yield from (f"  Now fails: {_named(each)}" for each in change.broken)
    yield from (f"  Now passes: {_named(each)}" for each in change.fixed)
    if not (change.broken or change.fixed):
        yield "  No case went from passing to failing, or back."
    if change.added or change.removed:
        yield f"  {counted(change.added, 'case')} added, and {change.removed:,} removed."


def _table(trials: Sequence[Trial]) -> Iterator[str]:
    rows: list[Sequence[str]] = [_HEADINGS]
    for trial in trials:
        counts = len(trial.having("failed")), len(trial.having("not_run")), *trial.tokens
        passed = f"{len(trial.having('passed')):,} of {len(trial.cases):,}"
        figures = ("-" if count is None else f"{count:,}" for count in counts)
        rows.append([trial.model, passed, *figures, f"{trial.seconds:,.1f} s"])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows)


def as_json(card: Card, results: Results) -> Json:
    models = [_model_json(*each) for each in results]
    return {"models": models, "id": card.id, "content_hash": card.content_hash, "error": None}


def _model_json(trial: Trial, change: Change | None) -> Json:
    return {
        "model": trial.model,
        "passed": len(trial.having("passed")),
        "total": len(trial.cases),
        "failed": len(trial.having("failed")),
        "not_run": len(trial.having("not_run")),
        **dict(zip(("tokens_in", "tokens_out"), trial.tokens, strict=True)),
        "seconds": trial.seconds,
        "reused": trial.reused,
        "error": trial.halted,
        "since": change and _change_json(change),
        "cases": list(map(_case_json, trial.cases)),
    }


def _change_json(change: Change) -> Json:
    return {
        "content_hash": change.last.shell,
        "now_pass": [each.case.number for each in change.fixed],
        "now_fail": [each.case.number for each in change.broken],
        "added": change.added,
        "removed": change.removed,
    }


def _case_json(judged: Judged) -> Json:
    return {
        "case": judged.case.number,
        "task": judged.case.about,
        "expected": judged.case.expected,
        "outcome": judged.outcome,
        "output": judged.output,
        "reason": judged.reason or None,
        "warnings": judged.warnings,
        "run": judged.run and judged.run.id,
    }
