"""--out-dir, where the files that a hermit hands back are written."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from wearer.cli.terminal import say, write_output
from wearer.core.ports import Json
from wearer.core.text import listed
from wearer.errors import Refused, quoted
from wearer.native.saved_files import write_files

if TYPE_CHECKING:
    from wearer.api import Result


def add_out_dir_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out-dir", metavar="DIR", type=Path, help="write the hermit's files here, replacing none"
    )


def deliver(result: "Result", options: argparse.Namespace, more: Json | None = None) -> bool:
    """Writes its files, and with --json prints it, with `more`. False if either failed."""
    paths: dict[str, Path] = {}
    if options.out_dir:
        try:
            paths = write_files(result.files, options.out_dir)
        except Refused as error:
            say(f"wearer: {error.message}")
    for path in paths.values():
        say(f"wearer: Saved {path}")
    if result.files and not paths:
        how = f"wearer runs show {result.run} --out-dir DIR" if result.run else "run it with --out-dir DIR"
        say(f"wearer: It handed back {listed([quoted(name) for name in result.files])}. To save: {how}")
    is_saved = not options.out_dir or len(paths) == len(result.files)
    if not options.json:
        return is_saved
    described = result.to_json() | (more or {})
    for name, path in paths.items():
        described["files"][name]["path"] = str(path)
    return write_output("stdout", json.dumps(described) + "\n") and is_saved
