"""A run of our own, with no effect, while the form is read.

A browser compiles each function of the interpreter when it is first called, which a click would wait for.
"""

import json
from typing import NoReturn

from wearer.core.ports import Engine, Ports, Request, Response
from wearer.core.runs.request import read_request
from wearer.core.runs.run import Run
from wearer.core.runs.start import begin
from wearer.core.runs.terms import merge
from wearer.core.shells.shell import Shell

# It reads its arguments, the clock and random bytes, asks the model, and prints. Its test has the source.
GUEST = bytes.fromhex(
    "0061736d0100000001190460027f7f017f60037f7e7f017f60047f7f7f7f017f600000029d010516776173695f736e617073"
    "686f745f707265766965773108617267735f676574000016776173695f736e617073686f745f70726576696577310e636c6f"
    "636b5f74696d655f676574000116776173695f736e617073686f745f70726576696577310a72616e646f6d5f676574000016"
    "776173695f736e617073686f745f70726576696577310866645f7772697465000203656e7605696e66657200000302010305"
    "03010005071302066d656d6f72790200065f737461727400050a380136004100412010001a41004200410810011a41084108"
    "10021a410041273602004104412741061004360200410141004101410810031a0b"
)
_MODEL = {"kind": "openai", "url": "http://rehearsal.invalid/v1", "model": "none"}


class _Echo:
    def send(self, request: Request) -> Response:
        return Response(200, request.url, {}, b'{"choices": [{"message": {"content": "Yes."}}]}')


def _discard(*given: object) -> None:
    json.dumps(given)


def _never(given: object, /) -> NoReturn:
    raise AssertionError("a rehearsal has no data, and asks nobody")


def rehearsal(engine: Engine) -> Run:
    shell = Shell(GUEST)
    terms = merge(shell.own_card("rehearsal"), shell, read_request({"task": "Ready?", "brain": _MODEL}))
    return begin(terms, [], _never, Ports(engine, _Echo(), _discard, _discard, _discard, _never))
