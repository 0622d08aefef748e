"""The `wearer` command. Each subcommand has a module here, and so has each group of shared arguments."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from wearer.cli import (
    add,
    batch,
    build,
    card,
    data,
    eval,
    inspect,
    mcp,
    mount,
    new,
    notes,
    pack,
    reply,
    review,
    roster,
    run,
    runs,
    search,
    serve,
    sign,
    text,
    unmount,
    verify,
)
from wearer.cli.terminal import abandon, say, with_options, write_output
from wearer.errors import WearerError
from wearer.native.net.proxies import local_exemptions


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    os.environ.update(local_exemptions())
    parser = argparse.ArgumentParser(
        prog="wearer", description="Verify a hermit and run it with your own model."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (
        serve,
        run,
        reply,
        batch,
        eval,
        runs,
        notes,
        search,
        mount,
        unmount,
        roster,
        mcp,
        inspect,
        data,
        text,
        verify,
        review,
        new,
        pack,
        card,
        sign,
        add,
        build,
    ):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(perform=module.perform)
    words = list(sys.argv[1:] if argv is None else argv)
    chosen = commands.choices.get(words[0]) if words else None
    options = _parse(chosen, words[1:]) if chosen else parser.parse_args(words)
    try:
        status = int(options.perform(options))
        if sys.stdout:
            sys.stdout.flush()
        return status
    except WearerError as error:
        say(f"wearer: {with_options(error.message)}")
    except BrokenPipeError:
        abandon(sys.stdout)
    except OSError as error:
        say(f"wearer: {error.filename or 'A file'} cannot be used: {error.strerror or error}.")
        write_output("stdout", "")  # if stdout is that file, Python must not try it again at exit
    except KeyboardInterrupt:
        return 130
    return 1


def _parse(command: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Options may stand anywhere before `--`."""
    if "--" not in words:
        return command.parse_intermixed_args(words)
    if command.get_default("perform") not in (run.perform, batch.perform):
        return command.parse_args(words)
    # Split here, as argparse treats what follows `--` differently in each version of Python.
    cut = words.index("--")
    options, rest = command.parse_intermixed_args(words[:cut]), words[cut + 1 :]
    if rest and options.card is None and options.resume is None:
        options.card = rest.pop(0)
    options.args = [*options.args, *rest]
    return options
