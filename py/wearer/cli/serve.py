"""Serve the site on 127.0.0.1."""

import argparse
import contextlib
import tempfile
from pathlib import Path

from wearer.cli.grants import add_secret_argument, secret_from_environment
from wearer.cli.models import add_command_arguments, brain_command
from wearer.companion.relay import Relay
from wearer.companion.service import Companion
from wearer.site.build import build_site
from wearer.site.serve import DEFAULT_PORT, open_server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help=f"default {DEFAULT_PORT}, or any free one")
    parser.add_argument(
        "--hermits", metavar="DIR", type=Path, help="list these hermits instead of the examples"
    )
    companion = parser.add_argument_group(
        "companion", "For what a page cannot do alone. Off unless named here."
    )
    add_command_arguments(companion)
    companion.add_argument(
        "--relay", metavar="HOST", action="append", default=[], help="fetch from this host for the page"
    )
    add_secret_argument(companion)


def perform(options: argparse.Namespace) -> int:
    relay = _relay(options)
    with brain_command(options) as command, tempfile.TemporaryDirectory(prefix="wearer-") as scratch:
        companion = Companion(command, relay) if command or relay else None
        build_site(Path(scratch), options.hermits)
        with (
            open_server(Path(scratch), options.port, companion) as server,
            contextlib.suppress(KeyboardInterrupt),
        ):
            print(
                f"http://127.0.0.1:{server.server_port}/{companion.fragment if companion else ''}", flush=True
            )
            server.serve_forever()
    return 0


def _relay(options: argparse.Namespace) -> Relay | None:
    if not (options.relay or options.secret):
        return None
    from wearer.native.net.transport import HttpxTransport

    secrets = [secret_from_environment(*secret) for secret in options.secret]
    return Relay(options.relay, secrets, HttpxTransport())
