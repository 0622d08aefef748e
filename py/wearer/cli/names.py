"""The arguments by which a command names a hermit."""

import argparse
from pathlib import Path

from wearer.native.resolve.names import Name, read_name


def add_card_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "card", metavar="CARD", help="an id, a card's URL, file or folder, a .wasm file or a script"
    )
    add_index_argument(parser)
    parser.add_argument("--shell", metavar="FILE", type=Path, help="use this .wasm instead of downloading it")
    parser.add_argument("--hash", metavar="SHA256", help="refuse any other shell, whatever the card says")


def add_index_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--index", metavar="URL", help="where to look ids up (default: the examples, then gather.is)"
    )


def named_hermit(options: argparse.Namespace) -> Name:
    return read_name(options.card, options.index, options.shell, getattr(options, "hash", None))
