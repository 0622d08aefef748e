"""Verify someone else's hermit and copy it into your folder of hermits."""

import argparse

from wearer.cli.folders import add_hermits_argument, create_folder
from wearer.cli.names import add_card_arguments, named_hermit
from wearer.errors import Code, Refused
from wearer.site.imports import imported


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_card_arguments(parser)
    add_hermits_argument(parser)


def perform(options: argparse.Namespace) -> int:
    from wearer.native.net.transport import HttpxTransport
    from wearer.native.resolve.hermits import obtain

    name = named_hermit(options)
    if name.card is None:
        raise Refused(Code.NO_CARD, "A bare shell has no card to copy. Write one with `wearer card`.")
    create_folder(options.hermits, *imported(*obtain(name), HttpxTransport()))
    return 0
