"""Verify a hermit and run it."""

import argparse
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wearer
from wearer.cli.grants import (
    add_grant_arguments,
    add_pay_arguments,
    granted,
    secret_variables,
    spending_limit,
)
from wearer.cli.inputs import add_input_arguments, given_inputs
from wearer.cli.models import add_model_arguments, chosen_brain, no_model
from wearer.cli.names import add_card_arguments, named_hermit
from wearer.cli.questions import ask_on_stdin, its_words
from wearer.cli.saved_files import add_out_dir_argument, deliver
from wearer.cli.terminal import StartReport, say, stoppable, with_options, write_output
from wearer.cli.text import FILE_HELP, document_file
from wearer.cli.turns import show_turn
from wearer.core.runs.export import exportable
from wearer.core.runs.journal import with_evidence
from wearer.core.runs.proof import read_proof
from wearer.core.runs.reuse import reused
from wearer.core.shapes.events import WearEvent
from wearer.core.shapes.options import EndpointJson
from wearer.core.shapes.records import NOT_GRANTED, Proof, Step
from wearer.core.text import listed
from wearer.errors import Code, Refused, WearerError, WrongCall, quoted
from wearer.models.endpoint import NoBrain
from wearer.native.store.proof_files import proof_in, require_writable, save_proof

if TYPE_CHECKING:
    from wearer.api import Result
    from wearer.api.answers import Brain
    from wearer.api.results import Turn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_card_arguments(parser)
    # A proof holds its card, so --resume needs none.
    card = next(action for action in parser._actions if action.dest == "card")
    card.nargs, card.required, card.help = "?", False, f"{card.help}; optional with --resume"
    parser.add_argument(
        "args", metavar="TASK", nargs="*", default=[], help="the task; further words are further arguments"
    )
    add_input_arguments(parser)
    parser.add_argument(
        "--task-file",
        metavar="FILE",
        action="append",
        default=[],
        help=f"{FILE_HELP}. The text of each comes before any TASK",
    )
    parser.add_argument(
        "--note", metavar="ID", action="append", default=[], help="put this note after the task"
    )
    parser.add_argument("--follow", metavar="FILE|RUN", help="put that run's task and answer before the task")
    add_model_arguments(parser)
    add_grant_arguments(parser)
    add_pay_arguments(parser)
    parser.add_argument(
        "--turns", action="store_true", help="be its model: print each prompt, for `wearer reply` to answer"
    )
    parser.add_argument("--resume", metavar="FILE|RUN", help="go on from this proof, or this stored run")
    parser.add_argument(
        "--replies-from", metavar="FILE|RUN", help="reuse that run's replies while the requests are the same"
    )
    parser.add_argument(
        "--accept", action="store_true", help="with --resume RUN, take the unfinished reply that it holds"
    )
    parser.add_argument("--no-keep", action="store_true", help="leave the run out of the history")
    add_report_arguments(parser)


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record", metavar="FILE", type=Path, help="write the run's proof, however it ends")
    add_out_dir_argument(parser)
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_argument("--verbose", "-v", action="store_true", help="report each exchange on stderr")


def perform(options: argparse.Namespace) -> int:
    from wearer.api import Result
    from wearer.core.runs.run import not_begun

    with stoppable():
        if options.turns:
            return conclude_turn(_first_turn(options), options)
        try:
            with chosen_brain(options, secret_variables(options)) as brain:
                result, printed = _run(options, brain)
        except WearerError as error:
            if not options.json:
                raise
            result, printed = Result.of(not_begun(error)), True
        say_warnings(result)
        if options.replies_from and result.proof:
            _say_what_was_reused(result.proof["steps"])
        if result.error:
            say(f"wearer: {result.status}: {with_options(result.error.message)}")
        if result.run and result.held:
            say(f"wearer: This run is kept. To ask again: wearer run --resume {result.run}")
            say(
                f"wearer: To read the reply: wearer runs show {result.run}. To take it, resume with --accept."
            )
        elif result.run and result.proof and not result.proof["end"]:
            say(f"wearer: This run is kept. To go on: wearer run --resume {result.run}")
        elif result.run and not printed:
            say(f"wearer: This run is kept. To see its output: wearer runs show {result.run}")
        try:
            if options.record and result.proof:
                record(options.record, _as_resumed(result.proof, options), result.status == "done")
        finally:
            printed &= deliver(result, options)
    return 0 if result.status == "done" and printed else 1


def say_warnings(result: "Result") -> None:
    for warning in result.warnings:
        say(f"wearer: warning: {with_options(warning)}")


def _say_what_was_reused(steps: list[Step]) -> None:
    old = set(reused(steps))
    new = [step["n"] for step in steps if step["n"] not in old]
    afresh = f" Asked afresh: step{'s' * (len(new) > 1)} {listed(new)}." if new else ""
    say(f"wearer: Replies reused: {len(old)} of {len(steps)}.{afresh}")


def _run(options: argparse.Namespace, brain: "EndpointJson | Brain | None") -> tuple["Result", bool]:
    """The result, and whether all of the hermit's output could be written."""
    unread = threading.Event()

    def show(event: WearEvent) -> None:
        if event["type"] == "output" and not options.json:
            # No more is spent on output that nobody gets.
            if not write_output(event["stream"], event["text"]) and event["stream"] == "stdout":
                unread.set()
        else:
            report(event)

    report, given = reporter(options), _given(options)
    try:
        result = wearer.wear(
            **given, brain=brain, ask=ask_on_stdin, keep=not options.no_keep, on_event=show, signal=unread
        )
    except NoBrain:
        # Only the core knows whether a model is needed, and its words are for programs.
        raise no_model() from None
    return result, not unread.is_set()


def _given(options: argparse.Namespace) -> dict[str, Any]:
    """The hermit, its task and its grants, as options of `wear`."""
    if options.resume is None:
        if options.card is None:
            raise Refused(Code.NO_CARD, "No hermit is named. Give a CARD, or --resume FILE or RUN.")
        if named_hermit(options).card is None:
            say("wearer: This shell has no card, so nothing vouches for where it came from.")
    if options.record:
        require_writable(options.record)  # fails now, and not after the model has been paid
    if options.accept and not (options.resume or "").isalnum():
        raise WrongCall(
            "--accept needs --resume with the id of a stored run, as a proof holds no such reply."
        )
    task = {"task_file": list(map(document_file, options.task_file)) or None, "args": options.args}
    task |= {"inputs": inputs} if (inputs := given_inputs(options)) else {}
    names = ("card", "index", "shell", "hash", "resume", "follow", "replies_from")
    naming = {name: getattr(options, name) for name in names}
    allowed = {**granted(options), "pay": spending_limit(options)}
    return {**naming, **task, "notes": options.note, "accept": options.accept, **allowed}


def _first_turn(options: argparse.Namespace) -> "Turn":
    from wearer.api import turns

    try:
        if options.no_keep or options.brain_command or options.brain_file:
            raise WrongCall(
                "With --turns you are the model, and the run is kept. Name no other, nor --no-keep."
            )
        return turns.start(**_given(options), on_event=reporter(options))
    except WearerError as error:
        return turns.refusal(error)


def conclude_turn(turn: "Turn", options: argparse.Namespace) -> int:
    """Prints it, and gives the exit status."""
    say_warnings(turn)
    try:
        if options.record and turn.proof:
            record(options.record, _as_resumed(turn.proof, options), turn.status == "done")
    finally:
        printed = (options.json or show_turn(turn)) & deliver(turn, options)
    return 0 if turn.ok and printed else 1


def reporter(options: argparse.Namespace) -> Callable[[WearEvent], None]:
    starting = StartReport(options.verbose)

    def report(event: WearEvent) -> None:
        starting.hear(event)
        if event["type"] == "notice":
            say(f"wearer: {event['message']}")
        elif event["type"] == "progress":
            say(its_words(event["text"]))
        elif event["type"] == "retry":
            say(f"wearer: The model failed: {event['message']} Trying again in {event['seconds']:g} s.")
        elif event["type"] == "step":
            _report(event["step"], options.verbose)

    return report


def _as_resumed(proof: Proof, options: argparse.Namespace) -> Proof:
    """With the evidence of the file that it was resumed from, as the history may hold none of that."""
    resumed = getattr(options, "resume", None) or ""
    if "given" not in proof["start"] or not os.path.isfile(resumed):  # noqa: PTH113 (never raises)
        return proof
    return with_evidence(proof, read_proof(proof_in(Path(resumed)))[1].bundle().get("evidence", []))


def record(path: Path, proof: Proof, succeeded: bool) -> None:
    written = save_proof(path, exportable(read_proof(proof)[1]), succeeded)
    if written != path:
        instead = f" This run's proof is in {written}." if written else ""
        say(f"wearer: {path} was left as it is, as this run did not succeed.{instead}")


def _report(step: Step, verbose: bool) -> None:
    if verbose:
        when = "in an earlier run" if reused([step]) else f"in {step['ms']} ms"
        say(f"wearer: step {step['n']}, {step['import']}, answered by {step['by']} {when}")
    if step["allowed"] == NOT_GRANTED and step["import"] == "query":
        say("wearer: The hermit looked for data, and none is attached. To give it some, pass --data FILE.")
    elif step["allowed"] == NOT_GRANTED:
        say(f"wearer: The hermit was refused {quoted(step['request'])}. To grant it, pass --allow HOST.")
    if receipt := step["notes"].get("receipt"):
        say(f"wearer: Step {step['n']}, {quoted(step['request'])}: {receipt}")
    elif price := step["notes"].get("price"):
        say(f"wearer: Step {step['n']} costs {quoted(price)}. To pay, set a limit with --pay or --pay-sats.")
