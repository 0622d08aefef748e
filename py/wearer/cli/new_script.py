"""`wearer new --python`."""

from importlib import resources
from pathlib import Path

from wearer.cli.folders import new_folder
from wearer.cli.terminal import inert
from wearer.native.command_lines import command_line
from wearer.native.resolve.names import SCRIPT


def start_script(hermits: Path, name: str) -> int:
    starter = resources.files("wearer.site").joinpath("starter.py.txt").read_bytes()
    script = new_folder(hermits, name) / SCRIPT
    script.write_bytes(starter.replace(b'id = "tally"', f'id = "{name}"'.encode()))
    print(inert(f"Wrote {script}. Edit it, and try it with:"))
    words = ["wearer", "run", str(script), "Average 3, 5 and 10.", "--url", "URL", "--model", "MODEL"]
    print(inert(f"  {command_line(words)}"))
    return 0
