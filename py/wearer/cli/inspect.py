"""Verify a hermit and show what it is and what it can reach, without running it."""

import argparse
import json

import wearer
from wearer.cli import track_record
from wearer.cli.names import add_card_arguments, named_hermit
from wearer.cli.terminal import inert
from wearer.core.ports import Json
from wearer.core.shapes.forms import InputField
from wearer.core.shapes.hermits import Sheet
from wearer.core.text import as_text, megabytes
from wearer.errors import quoted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_card_arguments(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--doctrine", action="store_true", help="print its source, or the prose inside it")
    form.add_argument("--json", action="store_true", help="print the facts as JSON")
    form.add_argument("--verify", action="store_true", help="check and replay its results and reviews")
    parser.add_argument("--dependency", metavar="NAME", help="print the files of one of its dependencies")


def perform(options: argparse.Namespace) -> int:
    if options.doctrine or options.dependency is not None:
        from wearer.api.lookup import verified
        from wearer.cli.doctrine import doctrine_text

        _, shell = verified(named_hermit(options))
        print(inert(doctrine_text(shell.data, options.dependency)))
        return 0
    sheet = wearer.inspect(options.card, index=options.index, shell=options.shell, hash=options.hash)
    if options.verify:
        said, all_hold = track_record.verified(sheet)
        print(inert("\n".join(said)))
        return 0 if all_hold else 1
    if options.json:
        print(json.dumps(sheet, indent=2))
    else:
        for label, value in _rows(sheet):
            # Indented, so that a card cannot forge a row of its own.
            lines = f"{label[:24]!r}"[1:-1].ljust(12) + " " + as_text(value).replace("\n", "\n" + " " * 13)
            print(inert(lines))
    return 0


def _rows(sheet: Sheet) -> list[tuple[str, object]]:
    card: Json = dict(sheet["card"])
    shown = ["publisher", "track_record", *(["inputs"] if sheet["inputs"] else [])]
    publisher = as_text(sheet["extras"].get("publisher"))
    claim = "the signer's own word" if sheet["signer"] else "only a claim, as the card is unsigned"
    rows = [
        *((key, card[key]) for key in ("id", "version", "skill", "interface", "invocation")),
        ("sha256", card["content_hash"]),
        ("provenance", "the shell matches its card" if sheet["provenance"] else "none: there is no card"),
        ("signed by", sheet["signer"]) if sheet["signer"] else ("signature", "none"),
        ("publisher", publisher and f"{quoted(publisher)}: {claim}"),
        ("size", megabytes(sheet["size"])),
        ("imports", ", ".join(sheet["capabilities"]) or "WASI only"),
        ("hosts", ", ".join(card["allowed_domains"] or ())),
        ("secrets", card["required_secrets"]),
        ("budget", card["budget"]),
        ("inputs", "\n".join(map(_input, sheet["inputs"]))),
        ("asks", "it may put questions to you" if sheet["asks"] else ""),
        *track_record.rows(sheet),
        *((f"card.{key}", value) for key, value in sheet["extras"].items() if key not in shown),
    ]
    return [(label, value) for label, value in rows if value]


def _input(field: InputField) -> str:
    kind = " or ".join(map(as_text, field["choices"])) or field["kind"]
    need = "required" if field["required"] else "optional"
    default = need if field["default"] is None else f"default {as_text(field['default'])}"
    return f"{field['name']} ({kind}; {default}) {field['about']}".rstrip()
