"""The caller's functions, as the answers to what a run asks."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from inspect import iscoroutinefunction
from typing import Any, cast

from wearer.api import results
from wearer.core.shapes.needs import (
    Answered,
    ApprovalNeed,
    Decided,
    Decision,
    Failure,
    Message,
    NeedJson,
    Question,
    QuestionNeed,
    Replied,
    ReplyNeed,
)
from wearer.errors import Paused, Stopped, WrongCall

Brain = Callable[[str], str]
Approve = Callable[[Question], Decision | bool]
Ask = Callable[[results.Question], str | None]  # None pauses the run


class ReadsRequests(ABC):
    """A brain that needs the hermit's own request, as well as the prompt."""

    @abstractmethod
    def answer(self, need: ReplyNeed) -> str: ...

    def __call__(self, prompt: str) -> str:
        messages: list[Message] = [{"role": "user", "content": prompt}]
        return self.answer({"kind": "reply", "request": prompt, "prompt": prompt, "messages": messages})


@dataclass(frozen=True)
class Answers:
    brain: Brain | None
    approve: Approve | None
    ask: Ask | None = None

    def __post_init__(self) -> None:
        for name, function in vars(self).items():
            require_function(function, name)

    def __call__(self, need: NeedJson, /) -> Any:
        try:
            if need["kind"] == "question":
                return self._answer(need)
            return self._reply(need) if need["kind"] == "reply" else self._decide(cast(ApprovalNeed, need))
        except (Paused, Stopped):
            raise  # the function chose its own code
        except Exception as error:
            return Failure(failure=str(error) or type(error).__name__)

    def _reply(self, need: ReplyNeed) -> Replied:
        if self.brain is None:
            raise TypeError("`brain` is not a function")
        if isinstance(self.brain, ReadsRequests):
            return {"text": self.brain.answer(need)}
        text: object = self.brain(need["prompt"])
        if not isinstance(text, str):
            raise TypeError(f"the function returned {type(text).__name__}, and must return str")
        return {"text": text}

    def _answer(self, need: QuestionNeed) -> Answered | Failure:
        answer: object = self.ask(results.Question.of(need)) if self.ask else None
        if isinstance(answer, bool) or not isinstance(answer, str | int | float | None):
            raise TypeError(f"`ask` returned {type(answer).__name__}, and must return str")
        return {"failure": ""} if answer is None else {"text": str(answer)}

    def _decide(self, need: ApprovalNeed) -> Decided:
        if self.approve is None:
            raise TypeError("there is no `approve` function to ask")
        decision = self.approve(cast(Question, {key: value for key, value in need.items() if key != "kind"}))
        if isinstance(decision, bool):
            return {"decision": "once" if decision else "deny"}
        # Nothing here outlasts the run, and the receipt must not say that it does.
        return {"decision": "run" if decision == "remember" else decision}


def require_function(function: object, name: str) -> None:
    if function is not None and (not callable(function) or iscoroutinefunction(function)):
        raise WrongCall(f"`{name}` must be a function. For an async one, use `wear_async`.")
