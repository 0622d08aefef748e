"""Show the tables in data files, as a hermit would get them."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import wearer
from wearer.cli.terminal import inert, say, with_options
from wearer.core.shapes.hermits import FileReading, TableJson
from wearer.core.text import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="FILE", nargs="+", type=Path)
    parser.add_argument("--json", action="store_true", help="print the tables and warnings as JSON")
    add_reading_arguments(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading data", "These overrule guesses, for the --data FILE before them, or else for every file."
    )
    options: dict[str, dict[str, Any]] = {
        "header-row": {"metavar": "N", "type": int, "help": "the row that names the columns; 0 for none"},
        "type": {"metavar": "COLUMN=TYPE", "dest": "types", "type": _typed, "help": "text, number or date"},
        "date-order": {"choices": ("dmy", "mdy", "ymd")},
        "decimal-mark": {"choices": (".", ",")},
        "encoding": {"metavar": "NAME", "help": "such as cp1252"},
        "leave-out": {"metavar": "ROWS", "help": "as in 4,8-9, in place of the guessed totals; or none"},
        "sheet": {"metavar": "NAME", "help": "the options after it are for this sheet alone"},
    }
    for name, settings in options.items():
        group.add_argument(f"--{name}", action=_InOrder, **settings)
    parser.set_defaults(reading=[])


class _InOrder(argparse.Action):
    """Notes how many --data files came before each option."""

    def __call__(
        self, parser: object, options: argparse.Namespace, value: object, flag: object = None
    ) -> None:
        options.reading = [*options.reading, (len(getattr(options, "attached", ())), self.dest, value)]


def _typed(text: str) -> dict[str, str]:
    column, equals, kind = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as COLUMN=text, COLUMN=number or COLUMN=date")
    return {column: kind}


def readings(options: argparse.Namespace, files: Sequence[Path]) -> list[FileReading | None] | None:
    return [_reading(options.reading, n) for n, _ in enumerate(files, 1)] or None


def common_reading(options: argparse.Namespace) -> FileReading:
    """The choices that stand before any --data file."""
    return cast(FileReading, _reading(options.reading, 0))


def _reading(given: list[tuple[int, str, Any]], position: int) -> Any:
    reading: dict[str, Any] = {}
    for scope in (0, position):
        target = reading
        for name, value in [(name, value) for after, name, value in given if after == scope]:
            if name == "sheet":
                target = reading.setdefault("sheets", {}).setdefault(value, {})
            else:
                target[name] = target.get(name, {}) | value if name == "types" else value
    return reading


def perform(options: argparse.Namespace) -> int:
    preview = wearer.attach(options.data, reading=readings(options, options.data))
    if options.json:
        print(json.dumps(preview))
        return 0
    print(inert("\n\n".join(map(_described, preview["tables"]))))
    for warning in preview["warnings"]:
        say(f"wearer: {with_options(warning)}")
    return 0


def _described(table: TableJson) -> str:
    rows = [[each["name"] for each in table["columns"]], [each["type"] for each in table["columns"]]]
    rows += [["" if cell is None else cell for cell in row] for row in table["first_rows"]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([f"{table['name']}: {counted(table['rows'], 'row')}, from {table['file']}", *lines])
