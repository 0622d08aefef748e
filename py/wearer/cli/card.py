"""Write or refresh card.json beside a shell, from the shell's own imports and hash."""

import argparse
from pathlib import Path
from urllib.parse import quote

from wearer.cli.sign import say_if_removed
from wearer.cli.terminal import inert, say
from wearer.core.cards.card import read_card
from wearer.errors import Code, Refused
from wearer.site.attachments import read_attachment
from wearer.site.catalogue import linked_files
from wearer.site.pins import pinned, save_card
from wearer.site.signed import signature_in, still_signed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", metavar="SHELL.wasm", type=Path)
    parser.add_argument(
        "--recording", metavar="FILE", type=Path, help="offer this proof, beside the shell, as a demo"
    )


def perform(options: argparse.Namespace) -> int:
    from wearer.native.resolve.hermits import read_shell

    folder: Path = options.shell.parent
    fields = pinned(read_shell(options.shell), options.shell)
    if options.recording:
        read_attachment("recording", options.recording, read_card(fields))
        if options.recording.resolve().parent != folder.resolve():
            raise Refused(Code.BAD_CARD, f"A recording must lie beside its shell. Move it into {folder}.")
        fields["recording"] = quote(options.recording.name)
    signature = signature_in(folder)
    save_card(still_signed(fields, folder), folder)
    say_if_removed(signature, folder)
    card = read_card(fields)
    imports = ", ".join(card.capabilities) or "only WASI"
    print(inert(f"{folder / 'card.json'} pins {card.content_hash}, which imports {imports}."))
    if not card.skill:
        say("wearer: Say what the hermit does under `skill`.")
    if "http_get" in card.capabilities and card.domains is None:
        say("wearer: List its hosts under `allowed_domains`, or each reader will have to type them.")
    try:
        linked_files(card, folder)
    except Refused as error:
        say(f"wearer: `wearer build` will refuse this card. {error.message}")
    return 0
