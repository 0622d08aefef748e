"""Run one hermit over a table of tasks, or a folder of documents."""

import argparse
import contextlib
import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import wearer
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
from wearer.cli.names import add_card_arguments
from wearer.cli.terminal import say, say_notice, stoppable, write_output
from wearer.core.text import counted
from wearer.errors import Code, Refused, WearerError, quoted
from wearer.models.endpoint import NoBrain
from wearer.native.places import pip_command

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from wearer.api import BatchResult

_CONNECTING_SECONDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_card_arguments(parser)
    parser.add_argument(
        "tasks",
        metavar="TASKS",
        help="a table with a column `task` or one for each input, or a folder of documents",
    )
    parser.add_argument(
        "args", metavar="ARG", nargs="*", default=[], help="further arguments, given after each task"
    )
    parser.add_argument(
        "--out", metavar="FILE", required=True, help="a line of JSON for each task; name it again to go on"
    )
    add_input_arguments(parser)
    parser.add_argument(
        "--out-dir", metavar="DIR", help="where each task's files get a folder; default: beside --out"
    )
    parser.add_argument("--column", metavar="NAME", default="task", help="the column that holds the tasks")
    parser.add_argument(
        "--concurrency", "-j", metavar="N", type=int, default=4, help="tasks at once; default 4"
    )
    parser.add_argument(
        "--retry-failed", action="store_true", help="begin anew the tasks on which the hermit itself failed"
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="run the tasks on this Dask scheduler's workers")
    parser.add_argument("--json", action="store_true", help="print the summary as one JSON object")
    add_model_arguments(parser)
    add_grant_arguments(parser)
    add_pay_arguments(parser)


def perform(options: argparse.Namespace) -> int:
    try:
        result = _batch(options)
    except WearerError as error:
        if options.json:
            nothing = {"id": None, "total": 0, "counts": {}, "out": options.out, "ran": 0, "warned": 0}
            _print({"status": "refused", "error": error.to_json(), **nothing})
        raise
    _report(result)
    if options.json:
        _print(vars(result))
    return 0 if result.status == "done" else 1


def _print(summary: object) -> None:
    write_output("stdout", json.dumps(summary, default=str) + "\n")


def _batch(options: argparse.Namespace) -> "BatchResult":
    with stoppable(), chosen_brain(options, secret_variables(options)) as brain:
        if options.dask and callable(brain):
            raise Refused(
                Code.BAD_BRAIN, "Dask's workers need a model's API. Name one with --url and --model."
            )
        try:
            with _cluster(options.dask) as executor:
                return wearer.batch(
                    options.card,
                    options.tasks,
                    options.out,
                    inputs=given_inputs(options),
                    out_dir=options.out_dir,
                    column=options.column,
                    tasks_reading=common_reading(options),
                    args=options.args,
                    brain=brain,
                    **granted_by_name(options),  # each secret is read where its task runs
                    pay=spending_limit(options),
                    index=options.index,
                    shell=options.shell,
                    hash=options.hash,
                    concurrency=options.concurrency,
                    executor=executor,
                    retry_failed=options.retry_failed,
                    progress=bool(sys.stderr and sys.stderr.isatty()),
                    on_event=say_notice,
                )
        except NoBrain:
            raise no_model() from None


@contextlib.contextmanager
def _cluster(address: str | None) -> Iterator["Executor | None"]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise Refused(
            Code.WORKER_FAILED, f"--dask needs Dask: {pip_command('hermit-wearer[dask]')}"
        ) from None
    try:
        client = Client(address or "no address", timeout=_CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Refused(
            Code.WORKER_FAILED,
            f"No Dask scheduler answers at {quoted(address)}: {quoted(error)}. Check the address.",
        ) from None
    with client:
        if not client.nthreads():
            say("wearer: The cluster has no workers yet. The batch waits for them.")
        yield client.get_executor(pure=False)


def _report(result: "BatchResult") -> None:
    if result.error and result.status != "stopped":
        say(f"wearer: {result.status}: {result.error.message}")
    counts = {**result.counts, "left": result.total - sum(result.counts.values())}
    parts = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    say(f"wearer: {counted(result.total, 'task')}: {parts}. The results are in {result.out}")
    if result.warned:
        say(f"wearer: {counted(result.warned, 'line')} with warnings. Read those before you use the answers.")
    if result.error:
        say("wearer: All that was answered is kept. To go on, run the same command again.")
        return
    if not result.ran:
        say("wearer: Nothing ran this time. To run finished tasks again, name another file with --out.")
    if asking := [line["run"] for line in result if (line["error"] or {}).get("code") == Code.ANSWER_NEEDED]:
        say(
            f"wearer: {counted(len(asking), 'task')} with a question. To answer the first: wearer run "
            f"--resume {asking[0]}, with this batch's model. Then run the batch again."
        )
    if first := next((line for line in result if line["status"] != "done"), None):
        say(f"wearer: Row {first['batch']['row']:,} is the first not done: {first['error']['message']}")
        if first["run"] and first["error"]["code"] == Code.REPLY_CUT:
            say(
                f"wearer: To take that reply as it is: wearer run --resume {first['run']} --accept. Then run "
                "the batch again, which asks anew for any that you have not accepted."
            )
