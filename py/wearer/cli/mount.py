"""Verify a hermit and keep it by its id, with what it may use."""

import argparse
import json

import wearer
from wearer.cli.grants import add_grant_arguments, granted_by_name
from wearer.cli.names import add_card_arguments
from wearer.cli.roster import described
from wearer.cli.terminal import say, say_notice, write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_card_arguments(parser)
    add_grant_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the mount as JSON")


def perform(options: argparse.Namespace) -> int:
    mount = wearer.mount(
        options.card,
        **granted_by_name(options),
        index=options.index,
        shell=options.shell,
        hash=options.hash,
        on_event=say_notice,
    )
    say(f"wearer: Mounted. To wear it: wearer run {mount.id} TASK")
    text = (
        json.dumps({**mount.to_json(), "signer": mount.signer}) + "\n" if options.json else described(mount)
    )
    return 0 if write_output("stdout", text) else 1
