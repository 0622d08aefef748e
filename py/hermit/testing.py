"""A scripted wearer, so that a hermit's tools and its whole script run under plain pytest."""

import io
import json
import sys
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, closing, contextmanager, redirect_stdout
from enum import Enum
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest.mock import patch

from hermit import BUFFER_BYTES, Document, _person, ask
from wearer.core.cards.inputs import read_fields
from wearer.core.imports.query import Query
from wearer.core.runs.inputs import argument
from wearer.core.shapes.events import unheard
from wearer.inputs.datasets import Source
from wearer.inputs.datasets.load import load
from wearer.models.conversation import Called
from wearer.models.protocol import read_request
from wearer.native.documents import read_inputs
from wearer.packing.entry import card_fields
from wearer.packing.scanner import scan
from wearer.packing.script import MAIN, read_script

__all__ = ["OutOfReplies", "Wearer", "call", "scripted"]

Rows = Mapping[str, Sequence[Mapping[str, object]]]
Answers = Iterable[str | None] | Callable[[str], str | None]


class OutOfReplies(BaseException):
    """No Exception, since the agent loop would hand that to the model and the test might pass."""


def call(tool: str, /, **args: object) -> str:
    """The reply with which a model calls a tool."""
    return json.dumps({"function_call": {"name": tool, "args": args}})


class Wearer:
    """Answers the hermit, and keeps what it was asked."""

    def __init__(
        self,
        model: Callable[[str], str],
        person: Callable[[str], str | None],
        pages: Mapping[str, str],
        tables: Query | None,
    ) -> None:
        self.prompts: list[str] = []
        self.urls: list[str] = []
        self.queries: list[str] = []
        self.results: list[str] = []  # of tools, as the model last saw them
        self.questions: list[str] = []
        self.progress: list[str] = []
        self.files: dict[str, bytes] = {}
        self.data: Any = None  # what @hermit.main returned, as JSON has it
        self._model, self._person, self._pages, self._tables = model, person, pages, tables

    def run(self, script: str | Path, *args: str, inputs: Mapping[str, object] | None = None) -> str:
        """Runs a script as `__main__`, in its own folder, and returns what it printed."""
        path, afterwards = Path(script).resolve(), list[Callable[[], None]]()
        if inputs is not None:
            args = (_argument(path.read_bytes(), inputs), *args)
        main = ModuleType("__main__")
        main.__file__ = str(path)
        with (
            _module("__main__", main),
            patch.object(sys.modules["_hermit"], "afterwards", afterwards, create=True),
            chdir(path.parent),
            patch.object(sys, "argv", [path.name, *args]),
            patch.object(sys, "path", [str(path.parent), *sys.path]),
            redirect_stdout(io.StringIO()) as printed,
        ):
            try:
                exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(main))
                for function in afterwards:
                    function()
            except SystemExit as ended:
                if ended.code:
                    raise
        return printed.getvalue()

    def infer(self, prompt: str) -> str:
        self.prompts.append(prompt)
        if conversation := read_request(prompt, declared=True):
            self.results = [turn.result for turn in conversation.turns if isinstance(turn, Called)]
        return self._model(prompt)

    def http_get(self, url: str) -> str:
        self.urls.append(url)
        return self._pages.get(url, "ERROR: HTTP 404")

    def query(self, sql: str) -> str:
        self.queries.append(sql)
        if self._tables is None:
            return json.dumps({"error": "not granted: the wearer has attached no data"})
        return self._tables.answer(sql).reply

    def _mark(self, kind: str, value: Any) -> None:
        if kind == "ask":
            self.questions.append(value["text"])
        elif kind == "progress":
            self.progress.append(value["text"])
        elif kind == "file":
            self.files[value["name"]] = (
                value["text"].encode() if "text" in value else b64decode(value["base64"])
            )
        else:
            self.data = value

    def _typed_line(self) -> str:
        answer = self._person(self.questions[-1])
        return "" if answer is None else f"{answer}\n"


@contextmanager
def scripted(
    model: Iterable[str] | Callable[[str], str] = (),
    *,
    answers: Answers = (),
    pages: Mapping[str, str] | None = None,
    rows: Rows | None = None,
) -> Iterator[Wearer]:
    """`model` gives its replies in order, and `answers` the person's, where None is no answer.

    `pages` gives a body for each URL, and `rows` the rows of each table.
    """
    dataset = load([_table(name, each) for name, each in (rows or {}).items()], lambda done, total: None)
    wearer = Wearer(
        _in_order(model, "The model has no reply left. Add one for this request"),
        _in_order(answers, "The person has no answer left. Add one to `answers` for this question"),
        pages or {},
        Query(dataset, BUFFER_BYTES) if rows else None,
    )
    imports = {name: partial(_in_bytes, getattr(wearer, name)) for name in ("infer", "http_get", "query")}
    with (
        closing(dataset.connection),
        _module("_hermit", SimpleNamespace(**imports)),
        patch.multiple(_person, mark=wearer._mark, typed_line=wearer._typed_line),
        patch("builtins.input", lambda prompt="": ask(prompt)),
    ):
        yield wearer


@contextmanager
def _module(name: str, module: Any) -> Iterator[None]:
    outer: Any = sys.modules.get(name)
    sys.modules[name] = module
    try:
        yield
    finally:
        sys.modules[name] = outer  # None makes the import fail, as it did before


def _in_order(replies: Iterable[str | None] | Callable[[str], Any], advice: str) -> Callable[[str], Any]:
    if callable(replies):
        return replies
    left = iter([replies] if isinstance(replies, str) else replies)

    def reply(request: str) -> str | None:
        try:
            return next(left)
        except StopIteration:
            raise OutOfReplies(f"{advice}: {request[-500:]}") from None

    return reply


def _argument(source: bytes, inputs: Mapping[str, object]) -> str:
    """As a wearer writes it. Raises WearerError for a wrong input."""
    script = read_script(source)
    card = script.card | card_fields(script, {MAIN: scan(source)})
    given: Any = read_inputs({name: _as_given(value) for name, value in inputs.items()}, unheard)
    return argument(read_fields(card.get("inputs")), given)


def _as_given(value: object) -> object:
    if isinstance(value, list | tuple):
        return list(map(_as_given, value))
    if isinstance(value, Enum) and not isinstance(value.value, str):
        return value.name
    return vars(value) if isinstance(value, Document) else value


def _table(name: str, rows: Sequence[Mapping[str, object]]) -> Source:
    content = json.dumps([dict(row) for row in rows], default=str).encode()
    return Source(f"{name}.json", len(content), partial(io.BytesIO, content))


def _in_bytes(answer: Callable[[str], str], request: bytes) -> bytes:
    return answer(request.decode()).encode()[:BUFFER_BYTES]
