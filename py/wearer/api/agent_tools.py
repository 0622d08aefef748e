"""Mounted hermits as plain functions, for an agent framework."""

import inspect
import json
import keyword
from collections.abc import Iterator
from functools import partial
from typing import Any

from wearer.api.questions import ANSWER_TOOL, answering, worded
from wearer.api.results import Result
from wearer.api.roster import mount_of, mounted
from wearer.api.runs import wear
from wearer.api.tool_functions import Tool, function_for
from wearer.core.cards.card import Card, read_card
from wearer.core.cards.tools import as_tools, call_options
from wearer.core.ports import Json
from wearer.core.text import as_text, listed
from wearer.errors import Code, Refused, WearerError, WrongCall, quoted
from wearer.native.resolve.names import Untrusted
from wearer.native.store.history import Store

_SET_BY_THE_TOOL = (
    "card",
    "task",
    "inputs",
    "task_file",
    "args",
    "index",
    "shell",
    "hash",
    "resume",
    "rewind",
    "accept",
)
_JOINED_TO_A_TASK = ("notes", "follow")
_OUTPUT_SHOWN = 1000


class NotDone(WearerError):
    """A tool's run did not succeed."""

    def __init__(self, card_id: str, result: Result) -> None:
        assert result.error
        printed = (result.stderr or result.stdout).strip()[-_OUTPUT_SHOWN:]
        last_words = f" It printed {quoted(printed, _OUTPUT_SHOWN)}" if printed else ""
        if result.held:
            last_words += f" Unfinished, and not an answer: {quoted(result.held['reply'], _OUTPUT_SHOWN)}"
        message = f"{card_id}: {result.error.message}{last_words}"
        super().__init__(Code(result.error.code), _with_warnings(message, result))
        self.result = result


class Output(str):
    """What a tool tells its model. `result` is the run, with its `data` and `files`, for the program."""

    result: Result


def tools(*, asynchronous: bool = False, **options: Any) -> list[Tool]:
    """One function for each mounted hermit. `options` are those of `wear`, such as `brain`.

    Each takes a task or the hermit's inputs, and gives its output and any warnings, or raises a WearerError
    with the run's `result`. If a hermit asks questions and there is no `ask`, a last tool takes the answers.
    """
    allowed = inspect.signature(wear).parameters.keys() - _SET_BY_THE_TOOL
    if unknown := sorted(options.keys() - allowed):
        raise WrongCall(f"`tools` has no option `{unknown[0]}`. It takes {', '.join(sorted(allowed))}.")
    cards = [read_card(mount.card) for mount in mounted()]
    relays = any(card.asks for card in cards) and not options.get("ask") and options.get("keep", True)
    runs = _Runs(options, relays)
    declared = as_tools(cards, [*keyword.kwlist, *[ANSWER_TOOL["name"]] * relays])
    offered = [
        function_for(each, partial(runs.begin, card), runs.tell, asynchronous)
        for each, card in zip(declared, cards, strict=True)
    ]
    return [*offered, function_for(ANSWER_TOOL, runs.answer, runs.tell, asynchronous)] if relays else offered


class _Runs:
    """What a model's calls ask of `wear`, and what it is told. It can answer only runs that it began."""

    def __init__(self, options: Json, relays: bool) -> None:
        self._options, self._relays = options, relays
        self._waiting: dict[str, str] = {}  # the card's id, by the run's

    def begin(self, card: Card, arguments: Json) -> Json:
        asked = call_options(card, arguments)
        return {**self._options, **asked, "card": Untrusted(card.id), "hash": mount_of(card.id).hash}

    def answer(self, arguments: Json) -> Json:
        run = arguments.get("run")
        if not isinstance(run, str) or run not in self._waiting:
            raise Refused(Code.NO_RUN, f"No run {quoted(run)} of these tools waits for an answer.")
        mount_of(self._waiting[run])
        with Store() as store:
            ask = answering(store.read(run), arguments.get("answer"), arguments.get("step"))
        kept = {name: value for name, value in self._options.items() if name not in _JOINED_TO_A_TASK}
        return {**kept, "resume": Untrusted(run), "ask": ask}

    def tell(self, result: Result, options: Json) -> Output:
        card_id = options["card"].text if "card" in options else self._waiting[options["resume"].text]
        if self._relays and result.run and result.question is not None:
            self._waiting[result.run] = card_id
            where = as_text({"run": result.run, "step": result.question.step})
            how = f"Call {ANSWER_TOOL['name']} with {where} and their `answer`."
            parts = [result.question.problem, worded(result), how]
        elif result.status == "done":
            parts = [result.stdout, *_handed_back(result)]
        else:
            raise NotDone(card_id, result)
        output = Output(_with_warnings("\n\n".join(filter(None, parts)), result))
        output.result = result
        return output


def _handed_back(result: Result) -> Iterator[str]:
    if result.data is not None and as_text(result.data).strip() != result.stdout.strip():
        yield f"Data: {json.dumps(result.data, ensure_ascii=False)}"
    if result.files:
        yield f"Files that it handed back: {listed([quoted(name) for name in result.files], most=50)}"


def _with_warnings(text: str, result: Result) -> str:
    """They come first, as a framework may cut a long text."""
    warnings = "".join(f"Warning: {warning}\n" for warning in result.warnings)
    return f"{warnings}\n{text}" if warnings else text
