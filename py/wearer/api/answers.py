"""The caller's functions, as the answers to what a run asks."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from inspect import iscoroutinefunction
from typing import Any, cast

from wearer.core.shapes.needs import (
    ApprovalNeed,
    Decided,
    Decision,
    Failure,
    Message,
    NeedJson,
    Question,
    Replied,
    ReplyNeed,
)
from wearer.errors import Paused, WrongCall

Brain = Callable[[str], str]
Approve = Callable[[Question], Decision | bool]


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

    def __post_init__(self) -> None:
        for name, function in vars(self).items():
            require_function(function, name)

    def __call__(self, need: NeedJson, /) -> Any:
        try:
            return self._reply(need) if need["kind"] == "reply" else self._decide(cast(ApprovalNeed, need))
        except Paused:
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
        raise WrongCall(f"`{name}` must be a function, and not an async one.")
