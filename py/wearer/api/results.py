"""What the API's functions return."""

import base64
from dataclasses import dataclass, field
from typing import Any, Literal

from wearer.core.ports import Json
from wearer.core.shapes.forms import HermitQuestion
from wearer.core.shapes.records import Lacking, Proof, ResultJson, Step
from wearer.errors import Code, Problem, Status


class Error(dict[str, str]):
    """Why a run is not done. `error.code` and `error["code"]` are the same."""

    @property
    def code(self) -> str:
        return self["code"]

    @property
    def message(self) -> str:
        return self["message"]


class Question(str):
    """A hermit's question, in its own words. `problem` is ours, and says why the last answer was refused."""

    choices: list[str]
    step: int
    problem: str

    @classmethod
    def of(cls, asked: HermitQuestion) -> "Question":
        question = cls(asked["text"])
        question.choices, question.step, question.problem = asked["choices"], asked["step"], asked["problem"]
        return question

    @property
    def text(self) -> str:
        return str(self)

    def to_json(self) -> HermitQuestion:
        return {"text": self.text, "choices": self.choices, "step": self.step, "problem": self.problem}


def as_error(problem: Problem | None) -> Error | None:
    return Error(code=problem["code"], message=problem["message"]) if problem else None


@dataclass(frozen=True)
class Result:
    status: Status | Literal["unfinished"]  # only a stored run is unfinished: it is live, or was killed
    exit_code: int | None = None
    stdout: str = ""
    stderr: str = ""
    error: Error | None = None
    proof: Proof | None = field(default=None, repr=False)
    run: str | None = None  # its id in the history
    warnings: list[str] = field(default_factory=list, hash=False)
    held: Step | None = field(default=None, repr=False)  # a reply that may not be whole, for `accept`
    data: Any = field(default=None, hash=False)
    files: dict[str, bytes] = field(default_factory=dict, repr=False, hash=False)
    question: Question | None = None  # that a paused run waits to have answered

    @classmethod
    def of(cls, ended: ResultJson, run: str | None = None) -> "Result":
        return cls(
            status=ended["status"],
            exit_code=ended["exit_code"],
            stdout=ended["stdout"],
            stderr=ended["stderr"],
            error=as_error(ended["error"]),
            proof=ended["proof"],
            run=run,
            warnings=ended["warnings"],
            held=ended.get("held"),
            data=ended["data"],
            files={file["name"]: base64.b64decode(file["base64"]) for file in ended["files"]},
            question=Question.of(ended["question"]) if "question" in ended else None,
        )

    def to_json(self) -> Json:
        """Without the proof and the files' bytes, which can be large, and with little of a held step."""
        where_present = {
            "held": self.held and {"n": self.held["n"], "reply": self.held["reply"]},
            "data": self.data,
            "files": {name: {"size": len(data)} for name, data in self.files.items()} or None,
            "question": None if self.question is None else self.question.to_json(),
        }
        always = {name: value for name, value in vars(self).items() if name not in ("proof", *where_present)}
        return always | {name: value for name, value in where_present.items() if value is not None}


@dataclass(frozen=True)
class Turn(Result):
    """A run that the caller answers, turn by turn. While it has a `prompt`, it waits for a reply."""

    prompt: str | None = None  # framed, and with the hermit's own text marked
    step: int | None = None
    whole: bool = True  # False where `prompt` has only what was added to the last one

    @property
    def ok(self) -> bool:
        """It is done, or has come to its next question."""
        return self.status == "done" or (
            self.status == "paused" and (self.prompt, self.question) != (None, None)
        )

    def to_json(self) -> Json:
        absent = () if self.prompt else ("prompt", "step", "whole")
        return {name: value for name, value in super().to_json().items() if name not in absent}


@dataclass(frozen=True)
class Verdict:
    ok: bool
    reason: str
    fingerprint: str | None = None
    code: Code | None = None
    step: int | None = None  # the first that differs
    headline: str = ""
    unchecked: Lacking | None = None  # what the check lacked; the proof may well be honest
    edited: list[int] = field(default_factory=list, hash=False)
    by_hand: list[int] = field(default_factory=list, hash=False)
    checked_runs: list[str] = field(default_factory=list, hash=False)  # the earlier runs in its bundle
    unchecked_runs: list[str] = field(default_factory=list, hash=False)  # those only cited
    warnings: list[str] = field(default_factory=list, hash=False)

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True)
class RunSummary:
    id: str
    card: str
    hash: str
    task: str  # only its beginning
    status: Status | Literal["unfinished"]
    exit_code: int | None
    error: Error | None
    steps: int
    started_ms: int
    updated_ms: int
    data_files: tuple[str, ...] = ()  # their paths
    edited: bool = False  # whether a person's edit lies behind it
