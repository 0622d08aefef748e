"""What a model is asked and what it answers, in no provider's shape."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from wearer.core.ports import Json


class Tool(NamedTuple):
    name: str
    description: str
    parameters: Json  # a JSON Schema


class Call(NamedTuple):
    name: str
    args: Json


class ToolChoice(NamedTuple):
    mode: Literal["auto", "none", "required"] = "auto"
    name: str = ""  # the tool that is required, if only one will do

    @property
    def in_words(self) -> str:
        """For a model that has no setting for it."""
        if self.mode == "required":
            return f"Your next reply must be a call to {self.name or 'one of the functions'}."
        return "Call no function in your next reply: give your answer." if self.mode == "none" else ""


AUTO = ToolChoice()


class Said(NamedTuple):
    role: str  # "user" or "assistant"
    text: str
    echo: Any = None  # what the provider said about this answer, where it must be sent back


class Called(NamedTuple):
    """A call with its result. They are one turn because every provider refuses either alone."""

    call: Call
    result: Any
    text: str = ""  # what the model said as it called
    echo: Any = None  # the provider's own form of this turn, where it must be sent back
    joins: bool = False  # made in one reply with the call before. The first has the text and the echo of all


Turn = Said | Called


def grouped(turns: Iterable[Turn]) -> list[tuple[int, Said | list[Called]]]:
    """The calls of each reply together, with the position at which each text or group begins."""
    groups: list[tuple[int, Said | list[Called]]] = []
    for position, turn in enumerate(turns):
        if isinstance(turn, Said):
            groups.append((position, turn))
        elif turn.joins and groups and isinstance(earlier := groups[-1][1], list):
            earlier.append(turn)
        else:
            groups.append((position, [turn]))
    return groups


@dataclass(frozen=True)
class Conversation:
    turns: list[Turn]
    system: str = ""
    tools: list[Tool] = field(default_factory=list)
    tool_choice: ToolChoice = AUTO
    max_tokens: int | None = None  # the hermit's wish; the wearer's own limit is on the endpoint
    temperature: float | None = None
    schema: Json | None = None  # of the answer; empty for JSON of any shape
    several_calls: bool = False  # whether the hermit takes more than one in a reply

    @property
    def allowed_tools(self) -> list[Tool]:
        """Those that the next reply may call."""
        mode, name = self.tool_choice
        return [tool for tool in self.tools if mode != "none" and name in ("", tool.name)]

    @classmethod
    def of(cls, prompt: str) -> "Conversation":
        return cls([Said("user", prompt)])


@dataclass
class Thought:
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    reasoning: str = ""
    echo: Any = None
    refusal: str = ""  # the provider's words, if it declined or failed under HTTP 200
    slip: str = ""  # why the call after `calls` was malformed; asking again may mend it
    stop: str = ""  # why it ended, in the provider's word
    # Each of these two is a cause and then its cure, with no full stop.
    prompt_cut: str = ""
    reply_cut: str = ""
    warnings: list[str] = field(default_factory=list)  # sentences that are shown beside the run's answer
    tokens_in: int | None = None
    tokens_cached: int = 0  # of the prompt; `tokens_in` may or may not include them
    tokens_out: int | None = None
