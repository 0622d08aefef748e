"""List the stored runs, newest first, show or export one, or delete some."""

import argparse
import json
from datetime import date, datetime
from pathlib import Path
from typing import cast

import wearer
from wearer.cli import notes
from wearer.cli.run import record, say_warnings
from wearer.cli.saved_files import add_out_dir_argument, deliver
from wearer.cli.terminal import inert, say, write_output
from wearer.core.imports.questions import asked_in
from wearer.core.runs.journal import public_notes
from wearer.core.runs.proof import read_proof
from wearer.core.runs.reuse import reused
from wearer.core.shapes.records import Bundle, Step
from wearer.core.steps.prompts import marked
from wearer.core.text import counted, listed
from wearer.errors import WrongCall, quoted
from wearer.native.store.proof_files import proof_text

_USAGE = (
    "Use `wearer runs`, alone or with `show RUN [--step N] [--out-dir DIR]`, "
    "`export RUN [FILE] [--evidence]` or `delete RUN…`. "
    "--matching and --before choose what is listed, and like --all, what is deleted."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default="list", choices=("list", "show", "export", "delete"))
    parser.add_argument(
        "names", metavar="RUN", nargs="*", default=[], help="a run's id; export takes a FILE after it"
    )
    parser.add_argument(
        "--evidence", action="store_true", help="export with the earlier runs that it rests on"
    )
    parser.add_argument("--step", metavar="N", type=int, help="show that step whole, in place of the run")
    add_out_dir_argument(parser)
    parser.add_argument("--matching", metavar="WORDS", type=_words, help="in a run's hermit or task")
    parser.add_argument("--before", metavar="YYYY-MM-DD", type=_day, help="runs that began before that day")
    parser.add_argument("--all", action="store_true", help="delete every run")
    parser.add_argument("--json", action="store_true", help="print the list, or the run shown, as JSON")


def _words(text: str) -> str:
    if not text.strip():  # as from a variable that is not set, which must not delete every run
        raise argparse.ArgumentTypeError("give at least one word")
    return text


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("write the date as YYYY-MM-DD") from None


def perform(options: argparse.Namespace) -> int:
    chooses = bool(options.matching or options.before or options.all)
    misplaced = options.evidence and options.action != "export"
    if misplaced or ((options.out_dir or options.step is not None) and options.action != "show"):
        raise WrongCall(_USAGE)
    match options.action, options.names, chooses:
        case "list", [], _:
            runs = _chosen(options)
            if not (runs or options.json):
                say(f"wearer: No {'such ' * chooses}runs are stored.")
            return _print(
                json.dumps(list(map(vars, runs))) + "\n" if options.json else "".join(map(_line, runs))
            )
        case "delete", [], True:
            return _delete([run.id for run in _chosen(options)])
        case "delete", [_, *_], False:
            return _delete(options.names)
        case ("show" | "export", [run], False):
            return _hand_over(run, None, options)
        case "export", [run, file], False:
            return _hand_over(run, Path(file), options)
    raise WrongCall(_USAGE)


def _chosen(options: argparse.Namespace) -> list["wearer.RunSummary"]:
    runs = wearer.history(options.matching or "")
    return [run for run in runs if not options.before or _started(run).date() < options.before]


def _started(run: "wearer.RunSummary") -> datetime:
    return datetime.fromtimestamp(run.started_ms // 1000)


def _delete(runs: list[str]) -> int:
    resting, count = wearer.delete_run(runs), len(set(runs))
    say(f"wearer: Deleted {counted(count, 'run')}.")
    if resting:
        say(f"wearer: These notes rested on {'that run' if count == 1 else 'them'}, and are now flagged:")
    for note in resting:
        say(f"  {notes.line(note)}")
    return 0


def _hand_over(run: str, file: Path | None, options: argparse.Namespace) -> int:
    result = wearer.open_run(run)
    assert result.proof
    if options.action == "show":
        steps = [{**step, "notes": public_notes(step["notes"])} for step in result.proof["steps"]]
        if options.step is not None:
            return _show_step(cast(list[Step], steps), options.step, options.json)
        status = 0 if options.json else _show(result)
        return status if deliver(result, options, {"steps": steps}) else 1
    proof = _with_evidence(run) if options.evidence else wearer.export_run(run)
    if file:
        record(file, proof, result.status == "done")
        return 0
    return _print(proof_text(proof))


def _with_evidence(run: str) -> Bundle:
    from wearer.core.runs.evidence import absent

    bundle = wearer.export_run(run, evidence=True)
    for fingerprint in absent(read_proof(bundle)[1]):
        say(
            f"wearer: The earlier run {fingerprint[:12]} is left out: it is not stored, is too far back, "
            "or holds a model's reasoning."
        )
    return bundle


def _print(text: str) -> int:
    return 0 if write_output("stdout", text) else 1


def _line(run: "wearer.RunSummary") -> str:
    started = _started(run)
    about = f"{quoted(run.card, 40)[1:-1]}  {quoted(run.task, 60)}"
    if run.data_files:
        about += f"  with {listed([quoted(Path(file).name, 40) for file in run.data_files], 3)}"
    if run.edited:
        about += "  (rests on a person's edit)"
    return inert(f"{run.id}  {started:%Y-%m-%d %H:%M}  {run.status:<10}  steps: {run.steps:<3}  {about}\n")


def _show_step(steps: list[Step], n: int, as_json: bool) -> int:
    if not 1 <= n <= len(steps):
        advice = f"Name one from 1 to {len(steps)}." if steps else "It made no call."
        raise WrongCall(f"This run has no step {n}. {advice}")
    step = steps[n - 1]
    if as_json:
        return _print(json.dumps(step) + "\n")
    by = quoted(step["by"]) + (", in an earlier run" if reused([step]) else "")
    request, reply = marked(step["request"]), marked(step["reply"])
    return _print(f"Step {n}, {step['import']}. The request:\n{request}\nThe reply, by {by}:\n{reply}\n")


def _show(result: "wearer.Result") -> int:
    assert result.proof
    say(f"{result.run}: {quoted(result.proof['start']['card']['id'])}, {result.status}")
    for given in result.proof["start"].get("given", []):
        what = f"Given {quoted(given['text'], 60)} from" if given["kind"] == "note" else "Follows up"
        say(f"  {what} run {given['fingerprint'][:12]}")
    for step in result.proof["steps"]:
        request = asked_in(step["request"])[0] if step["import"] == "ask" else step["request"]
        gave = "reused" if reused([step]) else "gave"
        say(f"  {step['n']}. {step['import']} {quoted(request, 60)} {gave} {quoted(step['reply'], 60)}")
    if result.proof["steps"]:
        say(f"  To read a step whole: wearer runs show {result.run} --step N")
    if result.error:
        say(result.error.message)
    if result.held:
        say(f"The reply that it holds at step {result.held['n']}:\n{marked(result.held['reply'])}")
    write_output("stderr", result.stderr)
    status = _print(result.stdout)
    say_warnings(result)
    return status
