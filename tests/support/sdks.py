"""The four model APIs, with requests checked by the official SDKs' types and replies built of them."""

import json
import warnings
from collections.abc import Iterable, Mapping
from functools import cache
from types import UnionType
from typing import Any, Literal, NotRequired, Required, Union, get_args, get_origin

import anthropic.types as claude
import openai.types.chat as chat
import openai.types.responses as responses
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from google.genai import types as genai
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import ConfigDict, ValidationError, create_model
from typing_extensions import get_type_hints, is_typeddict

from support.loopback import Loopback, Reply


@cache
def _fields(kind):
    marked = get_type_hints(kind, include_extras=True)
    required = {
        key
        for key, hint in marked.items()
        if get_origin(hint) is Required
        or (key in kind.__required_keys__ and get_origin(hint) is not NotRequired)
    }
    return get_type_hints(kind), required


def fits(value, kind):
    """Written out, as pydantic checks an Iterable only when it is read, and these types are full of them."""
    origin, args = get_origin(kind), get_args(kind)
    if is_typeddict(kind):
        fields, required = _fields(kind)
        has_keys = isinstance(value, dict) and required <= value.keys() <= fields.keys()
        return has_keys and all(fits(each, fields[key]) for key, each in value.items())
    if origin in (Union, UnionType):
        return any(fits(value, each) for each in args)
    if origin is Literal:
        return any(type(value) is type(each) and value == each for each in args)
    if origin in (dict, Mapping):
        return isinstance(value, dict) and all(fits(each, args[1]) for each in value.values())
    if origin and issubclass(origin, Iterable):
        return isinstance(value, list) and all(fits(each, args[0]) for each in value)
    return kind in (object, Any) or type(value) is kind or (kind is float and type(value) is int)


def calls_in(move):
    """Each as its id, name and arguments."""
    calls = [] if isinstance(move, str) else [move] if isinstance(move, tuple) else move
    return [(f"issued{n or ''}", *call) for n, call in enumerate(calls)]


class Sdk(Loopback):
    """Each of `moves` is a text, a (name, args) call, a list of calls or a Reply.

    A request that does not fit gets a 400.
    """

    def __init__(self):
        super().__init__({"*": self._answer})
        self.brain = {"kind": self.kind, "url": self.url, "model": "mock"}
        self.moves = []

    def _answer(self, seen):
        if not self.accepts(seen.json):
            return Reply({"error": {"message": f"Not of the SDK's type: {seen.json}"}}, 400)
        move = self.moves.pop(0)
        if isinstance(move, Reply):
            return move
        return self.reply(move).model_dump_json(by_alias=True, exclude_unset=True)

    def accepts(self, body):
        return fits(body, self.request_type)


class ChatSdk(Sdk):
    kind, request_type = "openai", CompletionCreateParamsNonStreaming

    def reply(self, move):
        message, stop = {"content": move}, "stop"
        if calls := [
            chat.ChatCompletionMessageFunctionToolCall(
                id=call_id, type="function", function={"name": name, "arguments": json.dumps(args)}
            )
            for call_id, name, args in calls_in(move)
        ]:
            message, stop = {"content": None, "tool_calls": calls}, "tool_calls"
        message = chat.ChatCompletionMessage(role="assistant", refusal=None, annotations=[], **message)
        return chat.ChatCompletion(
            id="chatcmpl-1",
            object="chat.completion",
            created=1,
            model="mock",
            choices=[{"index": 0, "message": message, "finish_reason": stop}],
            usage={"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18},
        )


class ResponsesSdk(Sdk):
    kind, request_type = "responses", ResponseCreateParamsNonStreaming

    def reply(self, move):
        def message(text, phase):
            content = [responses.ResponseOutputText(type="output_text", text=text, annotations=[])]
            return responses.ResponseOutputMessage(
                type="message", id="msg_1", role="assistant", status="completed", content=content, phase=phase
            )

        last = [
            responses.ResponseFunctionToolCall(
                type="function_call", id=f"fc_{n}", call_id=call_id, name=name, arguments=json.dumps(args)
            )
            for n, (call_id, name, args) in enumerate(calls_in(move), 1)
        ] or [message(move, "final_answer")]
        reasoning = responses.ResponseReasoningItem(
            type="reasoning", id="rs_1", summary=[], encrypted_content="c2ln"
        )
        return responses.Response(
            id="resp_1",
            object="response",
            created_at=1,
            model="mock",
            error=None,
            output=[reasoning, message("Let me see.", "commentary"), *last],
            parallel_tool_calls=False,
            tool_choice="auto",
            tools=[],
            usage=responses.ResponseUsage(
                input_tokens=11,
                input_tokens_details={"cached_tokens": 0, "cache_write_tokens": 0},
                output_tokens=7,
                output_tokens_details={"reasoning_tokens": 4},
                total_tokens=18,
            ),
        )


class AnthropicSdk(Sdk):
    kind, request_type = "anthropic", MessageCreateParamsNonStreaming

    def reply(self, move):
        last = [
            claude.ToolUseBlock(type="tool_use", id=call_id, name=name, input=args, caller={"type": "direct"})
            for call_id, name, args in calls_in(move)
        ] or [claude.TextBlock(type="text", text=move, citations=None)]
        return claude.Message(
            id="msg_1",
            type="message",
            role="assistant",
            model="mock",
            content=[claude.ThinkingBlock(type="thinking", thinking="Let me see.", signature="c2ln"), *last],
            stop_reason="tool_use" if calls_in(move) else "end_turn",
            usage=claude.Usage(input_tokens=5, cache_read_input_tokens=6, output_tokens=7),
        )


class GeminiSdk(Sdk):
    kind = "gemini"
    # The SDK has a type for each field of the body, and none for the body itself.
    request_type = create_model(
        "GenerateContentRequest",
        __config__=ConfigDict(extra="forbid"),
        contents=(list[genai.Content], ...),
        systemInstruction=(genai.Content, None),
        tools=(list[genai.Tool], None),
        toolConfig=(genai.ToolConfig, None),
        generationConfig=(genai.GenerationConfig, None),
    )

    def accepts(self, body):
        try:
            with warnings.catch_warnings(action="error", category=UserWarning):  # for an unknown enum value
                read = self.request_type.model_validate(body)
        except (ValidationError, UserWarning, AttributeError):  # the last, for an enum that is no text
            return False
        # The SDK converts what it can, such as "5" to 5, so the body must also come back as it went.
        return read.model_dump(mode="json", by_alias=True, exclude_unset=True) == body

    def reply(self, move, stop=genai.FinishReason.STOP):
        last = [
            genai.Part(
                function_call=genai.FunctionCall(id=call_id, name=name, args=args),
                **({} if n else {"thought_signature": b"sig"}),
            )
            for n, (call_id, name, args) in enumerate(calls_in(move))
        ] or [genai.Part(text=move)]
        content = genai.Content(role="model", parts=[genai.Part(text="Let me see.", thought=True), *last])
        return genai.GenerateContentResponse(
            candidates=[genai.Candidate(content=content, finish_reason=stop)],
            usage_metadata=genai.GenerateContentResponseUsageMetadata(
                prompt_token_count=11, candidates_token_count=3, thoughts_token_count=4
            ),
        )


SDKS = [ChatSdk, ResponsesSdk, AnthropicSdk, GeminiSdk]
