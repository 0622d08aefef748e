"""Start a hermit of your own from the Go source of hello, or from a Python script."""

import argparse
import json
import sys

from wearer.cli.folders import add_hermits_argument, create_folder
from wearer.cli.new_script import start_script
from wearer.site import STARTER
from wearer.site.attachments import File

# These vouch for the original.
_NOT_INHERITED = ("content_hash", "publisher", "signature", "recording", "recording_note", "featured")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="its id, and the name of its folder")
    parser.add_argument("--python", action="store_true", help="write it in Python, which needs no compiler")
    add_hermits_argument(parser)


def perform(options: argparse.Namespace) -> int:
    name: str = options.name
    if options.python:
        return start_script(options.hermits, name)
    card = json.loads((STARTER / "card.json").read_bytes())
    fields = {key: value for key, value in card.items() if key not in _NOT_INHERITED}
    sources = [
        File(
            path.relative_to(STARTER).as_posix(),
            path.read_bytes().replace(b'"hello: "', json.dumps(f"{name}: ").encode()),
        )
        for path in sorted(STARTER.rglob("*.*"))
        if path.name != "card.json"
    ]
    create_folder(options.hermits, fields | {"id": name, "version": "0.1.0", "url": f"{name}.wasm"}, sources)
    target = (
        '$env:GOOS="wasip1"; $env:GOARCH="wasm";' if sys.platform == "win32" else "GOOS=wasip1 GOARCH=wasm"
    )
    print(
        "Edit main.go and card.json. Then, in that folder:\n"
        f'  {target} go build -trimpath -buildvcs=false -ldflags "-s -w" -o {name}.wasm .\n'
        f"  wearer card {name}.wasm"
    )
    return 0
