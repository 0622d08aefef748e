"""Build the example hermits and pin each in its card, or check that the committed ones are current."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts import toolchains
from wearer.core.shells.shell import Shell
from wearer.errors import Refused
from wearer.site.pins import pinned, save_card

HERMITS = Path(__file__).resolve().parent.parent / "hermits"

# Everything in a user's Go settings that would change the bytes.
GO_ENV = {
    "GOOS": "wasip1",
    "GOARCH": "wasm",
    "GOENV": "off",
    "GOWORK": "off",
    "GOTOOLCHAIN": "local",
    "GOFIPS140": "off",
    "CGO_ENABLED": "0",
    "GOROOT": "",
    "GOFLAGS": "",
    "GOWASM": "",
    "GOEXPERIMENT": "",
}


def build_go(source: Path, out: Path) -> None:
    """Compile the Go module in `source` to a stripped shell that is the same wherever it is built."""
    flags = ["-trimpath", "-buildvcs=false", "-ldflags", "-s -w -buildid="]
    command = [str(toolchains.go()), "build", *flags, "-o", str(out.resolve()), "."]
    subprocess.run(command, cwd=source, env={**os.environ, **GO_ENV}, check=True)


def _fresh_shell(folder: Path) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "shell.wasm")
        build_go(folder, out)
        return out.read_bytes()


def _process(folder: Path, check: bool) -> bool:
    """Update one hermit as `wearer card` would, or only compare it. Return whether it is now current."""
    written = json.loads((folder / "card.json").read_bytes())
    shell_path = folder / written["url"]
    shell = Shell(_fresh_shell(folder))
    card = pinned(shell, shell_path)

    stale = []
    if not shell_path.is_file() or shell_path.read_bytes() != shell.data:
        stale.append(shell_path.name)
    if card != written:
        stale.append("card.json")
    if stale and check:
        print(f"{folder.name}: it builds to {shell.digest}; stale: {', '.join(stale)}", file=sys.stderr)
        return False
    if stale:
        shell_path.write_bytes(shell.data)
        save_card(card, folder)
    print(f"{folder.name}: {shell.digest} ({len(shell.data):,} bytes)")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.build_hermits", description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail on any difference")
    check = parser.parse_args().check
    try:
        current = [_process(module.parent, check) for module in sorted(HERMITS.glob("*/go.mod"))]
    except (Refused, toolchains.ToolMissing, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
    if not all(current):
        sys.exit("Run `.venv/bin/python -m scripts.build_hermits` and commit the result.")


if __name__ == "__main__":
    main()
