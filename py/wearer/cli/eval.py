"""Judge a hermit's answers to a table of cases, on one or more models."""

import argparse
import contextlib
import json
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wearer.cli.data import common_reading
from wearer.cli.grants import (
    add_grant_arguments,
    add_pay_arguments,
    granted_by_name,
    secret_variables,
    spending_limit,
)
from wearer.cli.inputs import add_input_arguments, given_inputs
from wearer.cli.models import add_model_arguments, chosen_brain, no_model
from wearer.cli.names import add_card_arguments, named_hermit
from wearer.cli.terminal import inert, say, say_notice, stoppable, write_output
from wearer.errors import Code, Refused, WearerError, WrongCall
from wearer.models.endpoint import NoBrain
from wearer.native.command_lines import words_of

if TYPE_CHECKING:
    from wearer.api.answers import Brain
    from wearer.batches.evaluation.memory import Change
    from wearer.batches.evaluation.runner import Entrant
    from wearer.batches.evaluation.trials import Trial
    from wearer.core.cards.card import Card
    from wearer.core.runs.terms import Terms
    from wearer.core.shapes.options import EndpointJson

_DISCLOSED = (
    "It holds each case and its whole run: the text of any document, every prompt, reply and output, any "
    "page or rows that the hermit read, the model's address, and when it ran. It holds no key, and none "
    "of a model's hidden reasoning. Read it before you share it."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_card_arguments(parser)
    parser.add_argument(
        "cases", metavar="CASES", help="a table with `task` or a column for each input, and `expected`"
    )
    parser.add_argument(
        "--check", metavar="FILE", type=Path, help="your own Python, which defines check(output, expected)"
    )
    parser.add_argument("--fresh", action="store_true", help="ask the models again for every case")
    parser.add_argument(
        "--out", metavar="FILE", type=Path, help="write the cases with their proofs, for others to verify"
    )
    add_input_arguments(parser)
    parser.add_argument("--column", metavar="NAME", default="task", help="the column that holds the tasks")
    parser.add_argument(
        "--concurrency", "-j", metavar="N", type=int, default=4, help="cases at once; default 4"
    )
    parser.add_argument("--json", action="store_true", help="print the results as one JSON object")
    add_model_arguments(parser, several=True)
    add_grant_arguments(parser)
    add_pay_arguments(parser)


def perform(options: argparse.Namespace) -> int:
    from wearer.batches.evaluation.file import write_evaluation
    from wearer.cli.eval_report import as_json, as_text

    try:
        with stoppable():
            card, results = _evaluate(options)
    except WearerError as error:
        if options.json:
            write_output("stdout", json.dumps({"models": [], "error": error.to_json()}) + "\n")
        raise (no_model() if isinstance(error, NoBrain) else error) from None
    report = json.dumps(as_json(card, results)) if options.json else inert(as_text(card, results))
    printed = write_output("stdout", report + "\n")
    trials = [trial for trial, _ in results]
    if reused := sum(trial.reused for trial in trials):
        say(f"wearer: Answers reused from earlier runs: {reused:,}. To ask again, add --fresh.")
    if any(trial.halted for trial in trials):
        unwritten = f"{options.out} was not written. " if options.out else ""
        say(f"wearer: {unwritten}All that was answered is kept. To go on, run the same command again.")
        return 1
    if options.out:
        write_evaluation(options.out, card, trials)
        say(f"wearer: Wrote {options.out}. {_DISCLOSED}")
        if options.check:
            say("wearer: Others can replay these runs, but what your check made of them is only your word.")
    return 0 if printed and all(each.outcome == "passed" for trial in trials for each in trial.cases) else 1


def _evaluate(options: argparse.Namespace) -> tuple["Card", list[tuple["Trial", "Change | None"]]]:
    from wearer.api.batches import MAX_CONCURRENCY, notifier
    from wearer.api.options import request_from
    from wearer.batches.evaluation.cases import EXPECTED, Check, read_cases, require_distinct
    from wearer.batches.evaluation.file import require_place
    from wearer.batches.evaluation.runner import Runner
    from wearer.batches.plan import Source, read_plan
    from wearer.inputs.datasets.choices import read_choices
    from wearer.native.caller import Caller
    from wearer.native.documents import read_inputs
    from wearer.native.session import Session

    if not 1 <= options.concurrency <= MAX_CONCURRENCY:
        raise WrongCall(f"--concurrency must be from 1 to {MAX_CONCURRENCY:,}.")
    check, notify = Check(options.check) if options.check else None, notifier(say_notice)
    with _brains(options) as brains:
        inputs = read_inputs(given_inputs(options), say_notice)
        given = {"inputs": inputs, "brain": brains[0], "pay": spending_limit(options)}
        request = request_from(**given, **granted_by_name(options))
        with Session(Caller()) as session:
            terms = session.terms(named_hermit(options), replace(request, is_draft=True))
        ours = [options.out.resolve()] if options.out else []
        source = Source(options.cases, options.column, read_choices(common_reading(options)), ours, EXPECTED)
        plan = read_plan(source, terms, request.task, notify)
        cases = read_cases(plan.rows, bool(check))
        if options.out:
            require_distinct(cases)
            require_place(options.out)
        progress = bool(sys.stderr and sys.stderr.isatty())
        runner = Runner(plan, cases, request.task, check, options.concurrency, notify, progress)
        entrants = [_entrant(brain, terms, options) for brain in brains]
        return terms.card, runner.evaluate(entrants, options.fresh)


@contextlib.contextmanager
def _brains(options: argparse.Namespace) -> Iterator[list["EndpointJson | Brain | None"]]:
    if options.models and (options.brain_file or options.brain_command):
        raise Refused(
            Code.BAD_BRAIN, "--model and --brain-file or --brain-command each name a model. Give one kind."
        )
    names = dict.fromkeys(map(str.strip, options.models or [os.environ.get("WEARER_MODEL", "")]))
    with contextlib.ExitStack() as stack:
        each = (argparse.Namespace(**vars(options), model=name) for name in names)
        yield [stack.enter_context(chosen_brain(one, secret_variables(options))) for one in each]


def _entrant(brain: "EndpointJson | Brain | None", terms: "Terms", options: argparse.Namespace) -> "Entrant":
    from wearer.api.answers import Answers
    from wearer.api.options import request_from
    from wearer.batches.evaluation.runner import Entrant
    from wearer.batches.tasks import file_digest
    from wearer.core.runs.answerers import model_named
    from wearer.core.runs.terms import merge

    request = replace(request_from(brain=brain), settings=terms.settings, is_draft=True)
    terms = merge(terms.card, terms.shell, request)
    chosen = None if isinstance(request.brain, WearerError) else request.brain
    identity: object = None
    if chosen and chosen.endpoint:
        identity = chosen.endpoint.kind, str(chosen.endpoint.base)
    elif options.brain_file:
        identity = file_digest(options.brain_file)
    elif options.brain_command:
        # The program, and the script that it may be given. A later word may name a log, which grows.
        program, *rest = words_of(options.brain_command)
        files = map(Path, [shutil.which(os.path.expanduser(program)) or program, *rest[:1]])  # noqa: PTH111
        identity = program, rest, [file_digest(file) for file in files if os.path.isfile(file)]  # noqa: PTH113
    name = model_named([chosen.name] if chosen else []) or "no model"
    return Entrant(name, identity, terms, Answers(brain if callable(brain) else None, None))
