"""Anthropic's Messages."""

from collections.abc import Iterator

from _bridge import model
from _bridge.fields import cannot_carry, check_rest, schema_in, text_of
from _bridge.history import History
from _bridge.wire import Json, Response, as_json, event_stream, json_response

_USAGE = {"input_tokens": 0, "output_tokens": 0}  # a hermit is not told
_CHOICES = {"auto": "auto", "any": "required", "none": "none"}


def answer(body: Json) -> Response:
    if body.get("thread"):
        refusal = cannot_carry("`thread`")
        # On this, the SDK's tool runner sends the whole conversation each time.
        refusal.details = {"error_code": "thread_unsupported_request"}
        raise refusal
    rest = dict(body)
    question, opening = _question(rest)
    check_rest(rest)
    said = model.ask(question)
    text = said.text.lstrip().removeprefix(opening) if opening else said.text
    blocks = [{"type": "text", "text": text}] if text or not said.calls else []
    blocks += ({"type": "tool_use", "id": id, "name": name, "input": args} for id, name, args in said.calls)
    ending = {
        "stop_reason": "tool_use" if said.calls else "stop_sequence" if said.stop else "end_turn",
        "stop_sequence": None if said.calls else said.stop,
    }
    head = {"id": model.new_id("msg_"), "type": "message", "role": "assistant", "model": model.NAME}
    if body.get("stream"):
        return event_stream(_events(head, blocks, ending))
    return json_response({**head, "content": blocks, **ending, "usage": _USAGE})


def _question(rest: Json) -> tuple[model.Question, str]:
    """Takes out of `rest` what it reads. Also gives the words that the script put in the model's mouth."""
    rest |= rest.pop("output_config", None) or {}
    choice = rest.pop("tool_choice", None) or {"type": "auto"}
    question = model.Question(
        tool_choice={"name": choice["name"]} if choice["type"] == "tool" else _CHOICES[choice["type"]],
        parallel=not choice.get("disable_parallel_tool_use"),
        schema=schema_in(rest.pop("format", None) or rest.pop("output_format", None)),
        temperature=rest.pop("temperature", None),
        max_tokens=rest.pop("max_tokens"),
        stops=rest.pop("stop_sequences", None) or (),
    )
    for tool in rest.pop("tools", None) or []:
        if tool.get("type") not in (None, "custom"):
            raise cannot_carry(f"a tool of the type `{tool['type']}`")
        examples = [f"For example: {as_json(each)}" for each in tool.get("input_examples") or []]
        description = "\n".join([tool.get("description") or "", *examples])
        question.offer(tool["name"], description, tool["input_schema"])
    question.history.say("system", text_of(rest.pop("system", None)))
    messages = list(rest.pop("messages"))
    opening = text_of(messages.pop()["content"]) if messages[-1]["role"] == "assistant" else ""
    for message in messages:
        _read(message["role"], message["content"], question.history)
    if opening:
        question.history.say("user", f"Begin your reply with exactly this: {opening}")
    return question, opening.lstrip()


def _read(role: str, content: str | list[Json], history: History) -> None:
    for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
        if block["type"] == "tool_use":
            history.call(block["id"], block["name"], block["input"])
        elif block["type"] == "tool_result":
            text = text_of(block.get("content"))
            history.result(block["tool_use_id"], f"Error: {text}" if block.get("is_error") else text)
        else:
            history.say(role, text_of([block]))


def _events(head: Json, blocks: list[Json], ending: Json) -> Iterator[Json]:
    yield {
        "type": "message_start",
        "message": head | dict.fromkeys(ending) | {"content": [], "usage": _USAGE},
    }
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty, delta = (
                {"input": {}},
                {"type": "input_json_delta", "partial_json": as_json(block["input"])},
            )
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": ending, "usage": _USAGE}
    yield {"type": "message_stop"}
