"""Pack a Python script into a shell and its card."""

import argparse
from pathlib import Path

import wearer
from wearer.cli.sign import say_if_removed
from wearer.cli.terminal import inert, say
from wearer.core.text import megabytes
from wearer.site.signed import signature_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "script", metavar="SCRIPT", type=Path, help="a .py file, or a folder with an agent.py"
    )
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="where to write both")


def perform(options: argparse.Namespace) -> int:
    signature = signature_in(options.out)
    packed = wearer.pack(options.script, options.out)
    say_if_removed(signature, options.out)
    card = packed.card
    imports = ", ".join(card["required_capabilities"]) or "only WASI"
    print(inert(f"Wrote {options.out}: card.json, {card['url']} ({megabytes(len(packed.shell))})."))
    print(f"The card pins {card['content_hash']}, which imports {imports}.")
    if earlier := len(list(options.out.glob("earlier/*.wasm"))):
        print(
            inert(f"Earlier shells, kept for their proofs and pins in {options.out / 'earlier'}: {earlier}.")
        )
        print("They are published with it, so delete any that holds what you have since taken out.")
    if packed.dependencies:
        print(f"It holds {', '.join(packed.dependencies)}.")
    if not card.get("skill"):
        say("wearer: Say what the hermit does under `skill`, in the comment's `[tool.hermit]` table.")
    if "http_get" in card["required_capabilities"] and card.get("allowed_domains") is None:
        say("wearer: List its hosts under `allowed_domains`, or each reader will have to type them.")
    return 0
