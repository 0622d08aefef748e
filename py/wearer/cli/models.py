"""The arguments by which a command names the model."""

import argparse
import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from wearer.cli.grants import secret_variables
from wearer.cli.terminal import stoppable
from wearer.companion.command import DEFAULT_SECONDS, BrainCommand
from wearer.core.shapes.options import EndpointJson
from wearer.errors import Code, Refused
from wearer.models.endpoint import KINDS
from wearer.native.places import LIGHTNING_VARIABLE, WALLET_VARIABLE

if TYPE_CHECKING:
    from wearer.api.answers import Brain


def add_model_arguments(parser: argparse.ArgumentParser, several: bool = False) -> None:
    model = parser.add_argument_group("model", "The key, if one is needed, is read from WEARER_KEY.")
    model.add_argument("--kind", choices=KINDS, default=os.environ.get("WEARER_KIND", "openai"))
    model.add_argument("--url", default=os.environ.get("WEARER_URL"), help="the API's base (or WEARER_URL)")
    if several:
        about = "its name (or WEARER_MODEL); repeat it to compare models"
        model.add_argument("--model", dest="models", metavar="MODEL", action="append", help=about)
    else:
        model.add_argument(
            "--model", default=os.environ.get("WEARER_MODEL"), help="its name (or WEARER_MODEL)"
        )
    model.add_argument(
        "--workspace",
        metavar="ID",
        default=os.environ.get("WEARER_WORKSPACE", ""),
        help="for an Anthropic key that can act in several (or WEARER_WORKSPACE)",
    )
    model.add_argument("--max-tokens", metavar="N", type=_count, help="the most that one reply may have")
    model.add_argument(
        "--brain-file",
        metavar="FILE",
        type=Path,
        help="your own Python, which defines brain(prompt). It is not sealed",
    )
    add_command_arguments(model)


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def add_command_arguments(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--brain-command",
        metavar="COMMAND",
        help="a program that reads a prompt on stdin and prints the answer",
    )
    group.add_argument(
        "--brain-seconds",
        metavar="N",
        type=float,
        default=DEFAULT_SECONDS,
        help=f"the time that it has for each answer; default {DEFAULT_SECONDS}",
    )


@contextlib.contextmanager
def chosen_brain(
    options: argparse.Namespace, variables: Iterable[str] = ()
) -> Iterator["EndpointJson | Brain | None"]:
    """`variables` hold secrets, which a model's own program does not get."""
    withheld = _Withheld(variables)
    if options.brain_file is None:
        with _command(options, withheld) as command:
            yield _CommandBrain(command) if command else _endpoint(options)
        return
    if options.brain_command is not None:
        raise Refused(Code.BAD_BRAIN, "--brain-file and --brain-command each name a model. Give only one.")
    from wearer.cli.brain_file import BrainFile

    file = BrainFile(options.brain_file, options.brain_seconds, withheld)
    with stoppable(), contextlib.closing(file):
        file.load()
        yield file


def brain_command(options: argparse.Namespace) -> contextlib.AbstractContextManager[BrainCommand | None]:
    return _command(options, _Withheld(secret_variables(options)))


@contextlib.contextmanager
def _command(options: argparse.Namespace, withheld: Iterable[str]) -> Iterator[BrainCommand | None]:
    """The command, if one is named. However wearer is told to stop, no call of it is left running."""
    if options.brain_command is None:
        yield None
        return
    command = BrainCommand(options.brain_command, options.brain_seconds, withheld)
    with stoppable(), contextlib.closing(command):
        yield command


class _Withheld:
    """Those variables, the wallets' and those of each mounted secret. The roster may change at any time."""

    def __init__(self, variables: Iterable[str]) -> None:
        self._names = {WALLET_VARIABLE, LIGHTNING_VARIABLE, *variables}

    def __iter__(self) -> Iterator[str]:
        from wearer.native.store.history import Store

        # No name is forgotten, as a run keeps its secrets after an unmount or a failure of the store.
        with contextlib.suppress(Refused), Store() as store:
            self._names.update(
                [each["variable"] for mount in store.mounts().values() for each in mount.secrets]
            )
        return iter(self._names.copy())


def no_model() -> Refused:
    return Refused(
        Code.BAD_BRAIN,
        "Name a model, as in: --url http://localhost:11434/v1 --model llama3.2, or --brain-command 'llm', "
        "or --brain-file brain.py",
    )


class _CommandBrain:
    def __init__(self, command: BrainCommand) -> None:
        self.label = command.name
        self._command = command

    def __call__(self, prompt: str) -> str:
        return self._command.answer(prompt)


def _endpoint(options: argparse.Namespace) -> EndpointJson | None:
    """None will do for a finished proof, and for a hermit without infer."""
    if not (options.url and options.model):
        return None
    key = os.environ.get("WEARER_KEY", "")
    endpoint: EndpointJson = {
        "kind": options.kind,
        "url": options.url,
        "model": options.model,
        "key": key,
        "workspace": options.workspace,
    }
    if options.max_tokens:
        endpoint["max_tokens"] = options.max_tokens
    return endpoint
