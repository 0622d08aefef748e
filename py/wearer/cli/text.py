"""Print the text that a hermit would get from a document."""

import argparse
import json
import sys
from typing import BinaryIO

from wearer.cli.terminal import say, write_output
from wearer.errors import Code, Refused

FILE_HELP = "a PDF, Word, HTML, Markdown or text file; - is stdin"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    parser.add_argument("--json", action="store_true", help="print it with its format, length and warnings")


def perform(options: argparse.Namespace) -> int:
    from wearer.native.documents import notices, read_document

    document = read_document(document_file(options.file))
    for notice in notices(document):
        say(f"wearer: {notice}")
    return (
        0
        if write_output("stdout", (json.dumps(document) if options.json else document["text"]) + "\n")
        else 1
    )


def document_file(name: str) -> str | BinaryIO:
    if name == "-" and sys.stdin is None:
        raise Refused(Code.BAD_FILE, "Standard input is closed. Name a file.")
    return sys.stdin.buffer if name == "-" else name
