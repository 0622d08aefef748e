"""Asks the wearer's model. A wearer may ignore a schema or a choice of tool, so both are checked here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from _bridge.history import History, arguments
from _bridge.wire import Json, Refused, as_json, ask_wearer, from_json

NAME = "wearers-model"  # a hermit is not told which it is
TRIES = 3
_serial = count(1)


def new_id(prefix: str) -> str:
    return f"{prefix}{next(_serial):06}"


@dataclass
class Question:
    history: History = field(default_factory=History)
    tools: list[Json] = field(default_factory=list)
    tool_choice: str | Json | None = None  # "auto", "none", "required" or {"name": …}
    parallel: bool = True
    schema: Json | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    stops: Sequence[str] = ()

    def offer(self, name: str, description: str | None, parameters: Json | None) -> None:
        parameters = parameters or {"type": "object", "properties": {}}
        self.tools.append({"name": name, "description": description or "", "parameters": parameters})


class Call(NamedTuple):
    id: str
    name: str
    args: Json


class Answer(NamedTuple):
    text: str
    calls: list[Call]
    stop: str | None = None  # the stop sequence that ended the text


def ask(question: Question) -> Answer:
    request = _request(question)
    for _ in range(TRIES):
        answer = _read(ask_wearer("infer", as_json(request)).decode(errors="replace"), question)
        if not (fault := _fault(answer, question)):
            return answer
        said = answer.text or " ".join(f"I call {call.name}." for call in answer.calls)
        request["messages"] += [
            {"role": "assistant", "content": said},
            {"role": "user", "content": f"Your reply must {fault}. Reply again."},
        ]
    raise Refused(
        f"The wearer's model was asked {TRIES} times, and its reply must {fault}. Try another model."
    )


def _request(question: Question) -> Json:
    system, schema = list(question.history.system), question.schema
    if schema is not None:  # in words too, for a wearer that ignores `response_schema`
        fitting = f" that fits this schema: {as_json(schema)}" if schema else "."
        system.append(f"Your answer must be only JSON{fitting}")
    may_call = question.tools and question.tool_choice != "none"
    optional = {
        "tool_choice": question.tool_choice if question.tools and question.tool_choice != "auto" else None,
        "parallel_tool_calls": True if may_call and question.parallel else None,
        "response_schema": schema,
        "temperature": question.temperature,
        "max_tokens": question.max_tokens,
    }
    request = {
        "system": "\n\n".join(system),
        "messages": question.history.messages(),
        "tools": question.tools,
    }
    return request | {name: value for name, value in optional.items() if value is not None}


def _read(reply: str, question: Question) -> Answer:
    """A reply that is not in the protocol is the model's own text."""
    fields = from_json(_unfenced(reply))
    fields = fields if isinstance(fields, dict) else {}
    several = fields.get("function_calls")
    made = several if isinstance(several, list) and several else [fields.get("function_call")]
    calls = [
        Call(new_id("call_"), str(call["name"]), arguments(call.get("args")))
        for call in made
        if isinstance(call, dict) and call.get("name")
    ]
    text = fields.get("text", "" if calls else reply) or ""
    text = text if isinstance(text, str) else as_json(text)
    if question.schema is not None and not calls:
        # The script's own schema may have a field called `text`.
        is_bare = "text" in question.schema.get("properties", ()) and not isinstance(
            from_json(_unfenced(text)), dict
        )
        return Answer(_unfenced(reply if is_bare and fields else text), [])
    if stops := [stop for stop in question.stops if stop and stop in text]:
        stop = min(stops, key=text.index)
        return Answer(text.partition(stop)[0], calls, stop)
    return Answer(text, calls)


def _unfenced(text: str) -> str:
    """Models put JSON in a Markdown fence."""
    inside = text.strip().removeprefix("```json").removeprefix("```").removesuffix("```").strip()
    return text if from_json(inside) is None else inside


def _must_call(question: Question) -> bool:
    return bool(question.tools) and question.tool_choice not in (None, "auto", "none")


def _fault(answer: Answer, question: Question) -> str | None:
    """What a provider would have made sure of, and this answer does not do."""
    choice, names = question.tool_choice, {call.name for call in answer.calls}
    if names and (choice == "none" or not question.tools):
        return "call no function"
    if _must_call(question) and isinstance(choice, dict):
        return None if names == {choice["name"]} else f"be a call to {choice['name']}"
    if _must_call(question) and not names:
        return "be a call to one of the functions"
    if question.schema is None or names:
        return None
    if (value := from_json(answer.text)) is None:
        return "be only JSON"
    missing = [
        key for key in question.schema.get("required", ()) if not (type(value) is dict and key in value)
    ]
    return f"be a JSON object that has {', '.join(missing)}" if missing else None
