"""Serve hermits to an agent, as MCP tools on stdin and stdout."""

import argparse

from wearer.cli.grants import add_budget_arguments, budget_of
from wearer.cli.models import add_model_arguments, chosen_brain, no_model
from wearer.cli.names import add_index_argument
from wearer.cli.terminal import stoppable
from wearer.core.policy.budget import read_budget
from wearer.errors import Code, Refused, WrongCall
from wearer.native.places import pip_command

_WAIT_SECONDS = 45  # many clients give up at 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no model, the agent answers. Only `wearer mount` grants hosts, files and secrets."
    add_index_argument(parser)
    add_model_arguments(parser)
    add_budget_arguments(parser)
    parser.add_argument(
        "--wait",
        type=float,
        default=_WAIT_SECONDS,
        metavar="SECONDS",
        help=f'answer "still running" after this long (default {_WAIT_SECONDS})',
    )


def perform(options: argparse.Namespace) -> int:
    try:
        from wearer.mcp.runner import Settings
        from wearer.mcp.server import serve
    except ImportError as error:
        raise Refused(
            Code.EXTRA_MISSING,
            f"`wearer mcp` needs version 2 of the MCP SDK ({error}). "
            f"Install it with: {pip_command('hermit-wearer[mcp]')}",
        ) from None
    if not options.wait > 0:
        raise WrongCall("--wait must be a number of seconds above 0.")
    budget = budget_of(options)
    read_budget(budget)
    with stoppable(), chosen_brain(options) as brain:
        if brain is None and (options.url or options.model):
            raise no_model()
        serve(Settings(brain, options.index, budget, options.wait))
    return 0
