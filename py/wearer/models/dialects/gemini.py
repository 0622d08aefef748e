"""Gemini's generateContent."""

from urllib.parse import quote

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Called, Conversation, Said, Thought, ToolChoice, grouped
from wearer.models.dialects.common import answered, lowest, present, take_calls, temperature
from wearer.models.endpoint import Endpoint
from wearer.models.loose import a_dict, a_text, dicts, texts, total

MODELS = "models?pageSize=1000"
# Google's stand-in for a call that this model did not make. A call with no signature is refused.
NO_SIGNATURE = "skip_thought_signature_validator"
_ANSWERED = ("", "FINISH_REASON_UNSPECIFIED", "STOP", "MAX_TOKENS", "CONTINUATION")  # the last two, in part
_SLIPS = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL")


def headers(endpoint: Endpoint) -> dict[str, str]:
    return {"x-goog-api-key": endpoint.key} if endpoint.key else {}


def models(listing: Json) -> list[str]:
    return [
        a_text(model.get("name")).removeprefix("models/")
        for model in dicts(listing.get("models"))
        if "generateContent" in as_text(model.get("supportedGenerationMethods"))
    ]


def request(endpoint: Endpoint, conversation: Conversation) -> tuple[str, Json]:
    contents: list[Json] = []
    for _, turn in grouped(conversation.turns):
        if isinstance(turn, Said):
            contents.append(
                {"role": "user" if turn.role == "user" else "model", "parts": [{"text": turn.text}]}
            )
        else:
            contents += _exchange(turn)
    declarations = [
        present(name=tool.name, description=tool.description, parametersJsonSchema=tool.parameters)
        for tool in conversation.tools
    ]
    settings = present(
        maxOutputTokens=lowest(endpoint.max_tokens, conversation.max_tokens),
        responseMimeType=conversation.schema is not None and "application/json",
        responseJsonSchema=conversation.schema,
    )
    body = present(
        contents=contents,
        systemInstruction=conversation.system and {"parts": [{"text": conversation.system}]},
        tools=declarations and [{"functionDeclarations": declarations}],
        toolConfig=_choice(conversation.tool_choice),
        generationConfig=settings | temperature(conversation),
    )
    model = quote(endpoint.model.removeprefix("models/"), safe="", errors="replace")
    return f"models/{model}:generateContent", body


def _choice(choice: ToolChoice) -> Json:
    if choice.mode == "auto":
        return {}
    mode = "NONE" if choice.mode == "none" else "ANY"
    return {"functionCallingConfig": present(mode=mode, allowedFunctionNames=choice.name and [choice.name])}


def _is_call(part: Json) -> bool:
    return "functionCall" in part


def _exchange(group: list[Called]) -> list[Json]:
    """Of the calls in one reply only the first is signed, and their results must come in one turn."""
    remark = [{"text": group[0].text}] if group[0].text else []
    first, *rest = ({"functionCall": turn.call._asdict()} for turn in group)
    made_up: list[Json] = [*remark, {**first, "thoughtSignature": NO_SIGNATURE}, *rest]
    parts = answered(dicts(group[0].echo), _is_call, len(group)) or made_up
    results = [_result(call, turn) for call, turn in zip(filter(_is_call, parts), group, strict=False)]
    return [{"role": "model", "parts": parts}, {"role": "user", "parts": results}]


def _result(call: Json, turn: Called) -> Json:
    call_id = a_text(a_dict(call["functionCall"]).get("id"))
    response = turn.result if isinstance(turn.result, dict) else {"result": turn.result}
    return {"functionResponse": {**present(id=call_id), "name": turn.call.name, "response": response}}


def thought(reply: Json) -> Thought:
    candidate, usage = next(iter(dicts(reply.get("candidates"))), {}), a_dict(reply.get("usageMetadata"))
    parts = dicts(a_dict(candidate.get("content")).get("parts"))
    read = Thought(
        text=texts([part for part in parts if not part.get("thought")]),
        reasoning=texts([part for part in parts if part.get("thought")]),
        refusal=a_text(a_dict(reply.get("promptFeedback")).get("blockReason")),
        stop=a_text(candidate.get("finishReason")),
        tokens_in=total(usage.get("promptTokenCount")),
        tokens_cached=total(usage.get("cachedContentTokenCount")) or 0,
        tokens_out=total(usage.get("candidatesTokenCount"), usage.get("thoughtsTokenCount")),
    )
    why = f"{read.stop} {a_text(candidate.get('finishMessage'))}".strip()
    if read.stop in _SLIPS:
        read.slip = why
    elif read.stop not in _ANSWERED:
        read.refusal = why
    else:
        calls = [a_dict(part["functionCall"]) for part in filter(_is_call, parts)]
        take_calls(read, [(call.get("name"), call.get("args")) for call in calls], parts)
    return read
