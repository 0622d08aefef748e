"""OpenAI's Responses."""

import time
from collections.abc import Iterator

from _bridge import model
from _bridge.fields import cannot_carry, check_rest, choice_in, function_in, schema_in, text_of
from _bridge.history import History
from _bridge.wire import Json, Response, as_json, event_stream, json_response

_USAGE = {  # a hermit is not told
    "input_tokens": 0,
    "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
    "output_tokens": 0,
    "output_tokens_details": {"reasoning_tokens": 0},
    "total_tokens": 0,
}


def answer(body: Json) -> Response:
    rest = dict(body)
    question = _question(rest)
    check_rest(rest)
    output = list(_items(model.ask(question)))
    response = {
        "id": model.new_id("resp_"),
        "object": "response",
        "created_at": int(time.time()),
        "model": model.NAME,
        "status": "completed",
        "output": output,
        "parallel_tool_calls": question.parallel,
        "tool_choice": body.get("tool_choice") or "auto",
        "tools": body.get("tools") or [],
        "usage": _USAGE,
    }
    if not body.get("stream"):
        return json_response(response)
    return event_stream(
        {"type": f"response.{name}", "sequence_number": number, **fields}
        for number, (name, fields) in enumerate(_events(response))
    )


def _question(rest: Json) -> model.Question:
    """Takes out of `rest` what it reads."""
    rest |= rest.pop("text", None) or {}
    question = model.Question(
        tool_choice=choice_in(rest.pop("tool_choice", None)),
        parallel=rest.pop("parallel_tool_calls", None) is not False,
        schema=schema_in(rest.pop("format", None)),
        temperature=rest.pop("temperature", None),
        max_tokens=rest.pop("max_output_tokens", None),
    )
    # The rest of what can be included belongs to reasoning and built-in tools, of which a reply has none.
    if any("logprobs" in extra for extra in rest.pop("include", None) or []):
        raise cannot_carry("a request for `logprobs`")
    for function in map(function_in, rest.pop("tools", None) or []):
        question.offer(function["name"], function.get("description"), function.get("parameters"))
    question.history.say("system", text_of(rest.pop("instructions", None)))
    given = rest.pop("input", None) or []
    for item in [{"role": "user", "content": given}] if isinstance(given, str) else given:
        _read(item, question.history)
    return question


def _read(item: Json, history: History) -> None:
    match item.get("type") or ("message" if "role" in item else "item_reference"):
        case "message":
            history.say(item["role"], text_of(item["content"]))
        case "function_call":
            history.call(item["call_id"], item["name"], item["arguments"])
        case "function_call_output":
            history.result(item["call_id"], text_of(item["output"]))
        case kind:
            raise cannot_carry(f"an item of the type `{kind}`")


def _items(answer: model.Answer) -> Iterator[Json]:
    if answer.text or not answer.calls:
        part = {"type": "output_text", "text": answer.text, "annotations": [], "logprobs": []}
        message = {"type": "message", "role": "assistant", "content": [part]}
        yield {"id": model.new_id("msg_"), "status": "completed", **message}
    for call in answer.calls:
        made = {"type": "function_call", "call_id": call.id, "name": call.name}
        yield {"id": model.new_id("fc_"), "status": "completed", **made, "arguments": as_json(call.args)}


def _events(response: Json) -> Iterator[tuple[str, Json]]:
    begun = {"response": response | {"status": "in_progress", "output": [], "usage": None}}
    yield "created", begun
    yield "in_progress", begun
    for index, item in enumerate(response["output"]):
        at = {"output_index": index, "item_id": item["id"]}
        empty = {"content": []} if item["type"] == "message" else {"arguments": ""}
        yield "output_item.added", {"output_index": index, "item": item | empty | {"status": "in_progress"}}
        if item["type"] == "message":
            part, at = item["content"][0], at | {"content_index": 0}
            yield "content_part.added", at | {"part": part | {"text": ""}}
            yield "output_text.delta", at | {"delta": part["text"], "logprobs": []}
            yield "output_text.done", at | {"text": part["text"], "logprobs": []}
            yield "content_part.done", at | {"part": part}
        else:
            yield "function_call_arguments.delta", at | {"delta": item["arguments"]}
            yield "function_call_arguments.done", at | {"name": item["name"], "arguments": item["arguments"]}
        yield "output_item.done", {"output_index": index, "item": item}
    yield "completed", {"response": response}
