"""Gemini's generateContent."""

from urllib.parse import quote

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Called, Conversation, Said, Thought, ToolChoice
from wearer.models.dialects.common import lowest, present, take_call, up_to_second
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
    for turn in conversation.turns:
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
    body = present(
        contents=contents,
        systemInstruction=conversation.system and {"parts": [{"text": conversation.system}]},
        tools=declarations and [{"functionDeclarations": declarations}],
        toolConfig=_choice(conversation.tool_choice),
        generationConfig=present(maxOutputTokens=lowest(endpoint.max_tokens, conversation.max_tokens)),
    )
    model = quote(endpoint.model.removeprefix("models/"), safe="", errors="replace")
    return f"models/{model}:generateContent", body


def _choice(choice: ToolChoice) -> Json:
    if choice.mode == "auto":
        return {}
    mode = "NONE" if choice.mode == "none" else "ANY"
    return {"functionCallingConfig": present(mode=mode, allowedFunctionNames=choice.name and [choice.name])}


def _exchange(turn: Called) -> list[Json]:
    call = {"functionCall": turn.call._asdict(), "thoughtSignature": NO_SIGNATURE}
    remark = [{"text": turn.text}] if turn.text else []
    parts = dicts(turn.echo) or [*remark, call]
    call_id = texts([a_dict(part.get("functionCall")) for part in parts], "id")
    response = turn.result if isinstance(turn.result, dict) else {"result": turn.result}
    result = {**present(id=call_id), "name": turn.call.name, "response": response}
    return [{"role": "model", "parts": parts}, {"role": "user", "parts": [{"functionResponse": result}]}]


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
    elif calls := [part for part in parts if "functionCall" in part]:
        call = a_dict(calls[0]["functionCall"])
        take_call(read, call.get("name"), call.get("args"), up_to_second(parts, calls))
    return read
