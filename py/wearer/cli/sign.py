"""Sign a hermit's card with your SSH key."""

import argparse
from pathlib import Path

from wearer.cli.terminal import inert, say, write_output
from wearer.core.cards.card import SIGNATURE, read_card
from wearer.core.signatures import CARD
from wearer.errors import Code, Refused
from wearer.native.command_lines import command_line
from wearer.native.resolve.names import Name, script_in
from wearer.site.pins import save_card, written
from wearer.site.signed import signature_in, unsigned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a folder with a card.json and its shell")
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument("--key", metavar="FILE", type=Path, help="an Ed25519 key, such as ~/.ssh/id_ed25519")
    way.add_argument("--bytes", action="store_true", help="only print the bytes that a signature covers")
    way.add_argument("--signature", metavar="FILE", type=Path, help="add one that ssh-keygen made of those")


def perform(options: argparse.Namespace) -> int:
    from wearer.native.resolve.hermits import obtain
    from wearer.native.signing import sign

    path = _card_in(options.folder)
    fields = unsigned(written(path))
    if options.bytes:
        return 0 if write_output("stdout", read_card(fields).signed_bytes().decode()) else 1
    if SIGNATURE in fields:
        raise Refused(Code.BAD_CARD, f"{path} has a `signature` that is no SSH signature. Rename that key.")
    card, _ = obtain(Name(card=fields, source=path.resolve().as_uri()))  # nobody signs for a wrong shell
    if options.key:
        signature = sign(card.signed_bytes(), options.key, CARD)
    else:
        signature = options.signature.read_text(encoding="utf-8-sig", errors="replace")
    signed = {**fields, SIGNATURE: signature}
    if not (signer := read_card(signed).signer):
        raise Refused(Code.BROKEN_SIGNATURE, f"{options.signature} is no SSH signature. Give the .sig file.")
    save_card(signed, path.parent)
    print(inert(f"{path} is signed by {signer}"))
    return 0


def say_if_removed(signature: str, folder: Path) -> None:
    """For a command that has written the card, which had `signature` before."""
    if signature and not signature_in(folder):
        command = command_line(["wearer", "sign", str(folder), "--key", "FILE"])
        say(f"wearer: The card has changed, so its signature was removed. To sign it again: {command}")


def _card_in(folder: Path) -> Path:
    path = folder if folder.name == "card.json" else folder / "card.json"
    if path.is_file():
        return path
    if folder.suffix == ".py" or script_in(folder):
        command = command_line(["wearer", "pack", str(folder), "--out", "DIR"])
        advice = f"A signature is for one packed shell. Run `{command}`, and sign that folder."
    else:
        advice = "Name a folder that `wearer pack` or `wearer card` wrote one in."
    raise Refused(Code.NO_CARD, f"{folder} holds no card.json. {advice}")
