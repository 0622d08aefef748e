"""Answer a hermit that `run --turns` left waiting, and go on to its next question or its end."""

import argparse
import sys

from wearer.cli.run import add_report_arguments, conclude_turn, reporter
from wearer.cli.terminal import stoppable
from wearer.core.cards.card import MAX_BUFFER
from wearer.errors import Code, Refused, WearerError, WrongCall
from wearer.inputs.encoding import decode
from wearer.native.store.proof_files import require_writable
from wearer.native.streams import read_within


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the run's id")
    parser.add_argument("text", metavar="TEXT", help="the reply; - is stdin")
    parser.add_argument("--step", metavar="N", type=int, help="refuse the reply unless the hermit waits at N")
    parser.add_argument(
        "--answer", action="store_true", help="TEXT is your user's answer to the question at --step"
    )
    add_report_arguments(parser)


def perform(options: argparse.Namespace) -> int:
    from wearer.api import turns

    if options.answer and options.step is None:
        raise WrongCall("--answer needs --step N, from the question, so that no other question gets it.")
    with stoppable():
        try:
            if options.record:
                require_writable(options.record)
            text = _from_stdin() if options.text == "-" else options.text
            send = turns.answer if options.answer else turns.reply
            turn = send(options.run, text, step=options.step, on_event=reporter(options))
        except WearerError as error:
            turn = turns.refusal(error)
        return conclude_turn(turn, options)


def _from_stdin() -> str:
    data = read_within(sys.stdin.buffer, 2 * MAX_BUFFER) if sys.stdin else b""  # it may be UTF-16
    if data is None:
        raise Refused(Code.BAD_REPLY, "The reply is longer than any hermit's buffer. Send a shorter one.")
    try:
        text = decode(data, "charset=utf-8", errors="strict").text
    except UnicodeError:
        raise Refused(Code.BAD_REPLY, "The reply is not UTF-8 text. Send it again as that.") from None
    return text.replace("\r\n", "\n").removesuffix("\n")
