"""The author's folder of hermits, for the commands that put one into it."""

import argparse
from pathlib import Path

from wearer.cli.terminal import inert
from wearer.core.cards.card import safe_id
from wearer.core.ports import Json
from wearer.errors import Code, Refused
from wearer.site.attachments import File
from wearer.site.pins import save_card


def add_hermits_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--hermits", metavar="DIR", type=Path, default="hermits", help="where to put it (default: hermits)"
    )


def new_folder(hermits: Path, name: str) -> Path:
    folder = hermits / safe_id(name)
    # Ids that differ only in case would share a folder on some computers.
    if taken := next((path for path in hermits.glob("*") if path.name.lower() == folder.name.lower()), None):
        raise Refused(
            Code.FOLDER_TAKEN, f"{taken} already exists, and was left alone. Move or remove it first."
        )
    folder.mkdir(parents=True)
    return folder


def create_folder(hermits: Path, card: Json, files: list[File]) -> None:
    folder = new_folder(hermits, card["id"])
    for name, content in files:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    save_card(card, folder)
    print(inert(f"Wrote {folder}: card.json, {', '.join(file.name for file in files)}."))
