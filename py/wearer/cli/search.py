"""Find hermits by words, an id or an address."""

import argparse
import json

import wearer
from wearer.cli.names import add_index_argument
from wearer.cli.terminal import say, write_output
from wearer.core.shapes.hermits import FoundJson, Listed
from wearer.errors import Code, Refused, quoted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="WORDS", nargs="*", default=[], help="none lists the first index")
    add_index_argument(parser)
    parser.add_argument("--json", action="store_true", help="print the cards as JSON")


def perform(options: argparse.Namespace) -> int:
    found = _search(" ".join(options.words), options.index)
    for problem in found["problems"]:
        say(f"wearer: {problem['message']}")
    if not found["cards"]:
        say("wearer: No hermit was found. Try fewer words, or another --index.")
    lines = [json.dumps(found)] if options.json else [_line(each) for each in found["cards"]]
    printed = write_output("stdout", "".join(f"{line}\n" for line in lines))
    return 0 if printed and (found["cards"] or not found["problems"]) else 1


def _search(text: str, index: str | None) -> FoundJson:
    try:
        return wearer.find(text, index=index)
    except Refused as error:
        # One word that matches nothing ends as several do.
        problems = [] if error.code == Code.UNKNOWN_CARD else [error.to_json()]
        return {"cards": [], "problems": problems, "exact": False}


def _line(listed: Listed) -> str:
    card, signer = listed["card"], listed["signer"]
    line = f"{quoted(card['id'], 100)[1:-1]:<16}  {quoted(card['skill'], 200)}"
    return f"{line}\n{'':<18}signed by {signer}" if signer else line
