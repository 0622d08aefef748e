"""--input, which gives a hermit's named inputs."""

import argparse
from pathlib import Path

from wearer.cli.text import document_file
from wearer.errors import WrongCall, quoted


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--input",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="a named input, or NAME=@FILE for a document; repeat a name for a list of documents",
    )


def given_inputs(options: argparse.Namespace) -> dict[str, object]:
    """As `wear` takes them."""
    values: dict[str, list[object]] = {}
    for pair in options.input:
        name, equals, value = pair.partition("=")
        if not equals:
            raise WrongCall(f"--input {quoted(pair)} has no name. Write NAME=VALUE, or NAME=@FILE.")
        values.setdefault(name.strip(), []).append(_value(value))
    return {name: each if each[1:] else each[0] for name, each in values.items()}


def _value(text: str) -> object:
    if not text.startswith("@") or text.startswith("@@"):
        return text.removeprefix("@")
    file = document_file(text[1:])
    return Path(file).expanduser() if isinstance(file, str) else file  # a shell leaves a ~ after the @
