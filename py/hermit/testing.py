"""A scripted wearer, so that a hermit's tools and its whole script run under plain pytest."""

import io
import json
import runpy
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, closing, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from hermit import BUFFER_BYTES
from wearer.core.imports.query import Query
from wearer.inputs.datasets import Source
from wearer.inputs.datasets.load import load
from wearer.models.conversation import Called
from wearer.models.protocol import read_request

__all__ = ["OutOfReplies", "Wearer", "call", "scripted"]

Rows = Mapping[str, Sequence[Mapping[str, object]]]


class OutOfReplies(BaseException):
    """No Exception, since the agent loop would hand that to the model and the test might pass."""


def call(tool: str, /, **args: object) -> str:
    """The reply with which a model calls a tool."""
    return json.dumps({"function_call": {"name": tool, "args": args}})


class Wearer:
    """Answers the hermit, and keeps what it was asked."""

    def __init__(self, model: Callable[[str], str], pages: Mapping[str, str], data: Query | None) -> None:
        self.prompts: list[str] = []
        self.urls: list[str] = []
        self.queries: list[str] = []
        self.results: list[str] = []  # of tools, as the model last saw them
        self._model, self._pages, self._data = model, pages, data

    def run(self, script: str | Path, *args: str) -> str:
        """Runs a script as `__main__`, in its own folder, and returns what it printed."""
        path = Path(script).resolve()
        with (
            chdir(path.parent),
            patch.object(sys, "argv", [path.name, *args]),
            patch.object(sys, "path", [str(path.parent), *sys.path]),
            redirect_stdout(io.StringIO()) as printed,
        ):
            try:
                runpy.run_path(str(path), run_name="__main__")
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
        if self._data is None:
            return json.dumps({"error": "not granted: the wearer has attached no data"})
        return self._data.answer(sql).reply


@contextmanager
def scripted(
    model: Iterable[str] | Callable[[str], str] = (),
    *,
    pages: Mapping[str, str] | None = None,
    rows: Rows | None = None,
) -> Iterator[Wearer]:
    """`model` gives its replies in order, `pages` a body for each URL, and `rows` the rows of each table."""
    dataset = load([_table(name, each) for name, each in (rows or {}).items()], lambda done, total: None)
    data = Query(dataset, BUFFER_BYTES) if rows else None
    wearer = Wearer(model if callable(model) else _in_order(model), pages or {}, data)
    imports = {name: partial(_in_bytes, getattr(wearer, name)) for name in ("infer", "http_get", "query")}
    outer: Any = sys.modules.get("_hermit")
    sys.modules["_hermit"] = SimpleNamespace(**imports)  # type: ignore[assignment]
    try:
        with closing(dataset.connection):
            yield wearer
    finally:
        sys.modules["_hermit"] = outer  # None makes the import fail, as it did before


def _in_order(replies: Iterable[str]) -> Callable[[str], str]:
    left = iter([replies] if isinstance(replies, str) else replies)

    def model(prompt: str) -> str:
        if (reply := next(left, None)) is None:
            raise OutOfReplies(f"The model has no reply left. Add one for this request: {prompt[-500:]}")
        return reply

    return model


def _table(name: str, rows: Sequence[Mapping[str, object]]) -> Source:
    content = json.dumps([dict(row) for row in rows], default=str).encode()
    return Source(f"{name}.json", len(content), partial(io.BytesIO, content))


def _in_bytes(answer: Callable[[str], str], request: bytes) -> bytes:
    return answer(request.decode()).encode()[:BUFFER_BYTES]
