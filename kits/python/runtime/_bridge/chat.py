"""OpenAI's Chat Completions."""

import time
from collections.abc import Iterator

from _bridge import model
from _bridge.fields import cannot_carry, check_rest, choice_in, function_in, schema_in, text_of
from _bridge.history import History
from _bridge.wire import Json, Response, as_json, event_stream, json_response, mention

_USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}  # a hermit is not told


def answer(body: Json) -> Response:
    rest = dict(body)
    choices = range(rest.pop("n", None) or 1)
    question = _question(rest)
    check_rest(rest)
    is_legacy = bool(body.get("functions"))
    made = [_choice(index, model.ask(question), is_legacy) for index in choices]
    head = {"id": model.new_id("chatcmpl-"), "created": int(time.time()), "model": model.NAME}
    head["provider"] = "wearer"  # clients of OpenRouter insist on one
    if not body.get("stream"):
        return json_response({**head, "object": "chat.completion", "choices": made, "usage": _USAGE})
    chunks = [{"choices": [piece]} for choice in made for piece in _pieces(choice)]
    if (body.get("stream_options") or {}).get("include_usage"):
        chunks.append({"choices": [], "usage": _USAGE})
    head["object"] = "chat.completion.chunk"
    return event_stream((head | chunk for chunk in chunks), "data: [DONE]\n\n")


def _question(rest: Json) -> model.Question:
    """Takes out of `rest` what it reads."""
    stop, functions = rest.pop("stop", None) or [], rest.pop("functions", None) or []
    limits = rest.pop("max_completion_tokens", None), rest.pop("max_tokens", None)
    choices = choice_in(rest.pop("tool_choice", None)), rest.pop("function_call", None)
    question = model.Question(
        tool_choice=choices[0] or choices[1],
        parallel=rest.pop("parallel_tool_calls", None) is not False and not functions,
        schema=schema_in(rest.pop("response_format", None)),
        temperature=rest.pop("temperature", None),
        max_tokens=limits[0] or limits[1],
        stops=[stop] if isinstance(stop, str) else stop,
    )
    if rest.get("modalities") == ["text"]:
        del rest["modalities"]
    for function in [*map(function_in, rest.pop("tools", None) or []), *functions]:
        question.offer(function["name"], function.get("description"), function.get("parameters"))
    for message in rest.pop("messages"):
        _read(message, question.history)
    return question


def _read(message: Json, history: History) -> None:
    role, text = message["role"], text_of(message.get("content")) or message.get("refusal") or ""
    if message.get("audio"):
        raise cannot_carry("audio")
    if role in ("tool", "function"):
        history.result(message["tool_call_id" if role == "tool" else "name"], text)
        return
    if message.get("name") and role == "user":
        text = f"{message['name']}: {text}"
    elif message.get("name"):  # written before its own words, the model would copy it
        mention(f"the `name` of a message is not sent if its role is {role}.")
    history.say(role, text)
    for call in message.get("tool_calls") or []:
        function = function_in({"type": "function"} | call)
        history.call(call["id"], function["name"], function["arguments"])
    if function := message.get("function_call"):
        history.call(function["name"], function["name"], function["arguments"])


def _choice(index: int, answer: model.Answer, is_legacy: bool) -> Json:
    message: Json = {"role": "assistant", "content": answer.text or (None if answer.calls else "")}
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": as_json(call.args)}}
        for call in answer.calls
    ]
    finish = "stop" if not calls else "function_call" if is_legacy else "tool_calls"
    if calls:
        message[finish] = calls[0]["function"] if is_legacy else calls
    return {"index": index, "message": message, "finish_reason": finish, "logprobs": None}


def _pieces(choice: Json) -> Iterator[Json]:
    delta = dict(choice["message"])
    if calls := delta.get("tool_calls"):
        delta["tool_calls"] = [{"index": index, **call} for index, call in enumerate(calls)]
    # Some readers take only the role from the first piece.
    opening = {"role": delta.pop("role"), "content": delta["content"] and ""}
    for each, finish in (opening, None), (delta, None), ({}, choice["finish_reason"]):
        yield {"index": choice["index"], "delta": each, "finish_reason": finish}
