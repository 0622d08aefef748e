"""A provider's error: its own words, whether it will pass, and what the wearer can do."""

import math
import re
import time
from typing import Any

from wearer.core.ports import Response
from wearer.core.text import as_text
from wearer.errors import Code, Paused, quoted
from wearer.models.endpoint import Endpoint
from wearer.models.loose import a_dict, a_text, dicts, either, json_or_none

_SPENT = re.compile(r"insufficient_quota|PerDay|spend limit|usage limits|credit balance|key limit", re.I)
_BAD_KEY = re.compile(r"API_KEY_INVALID|invalid.{0,12}api.key", re.I)
_NO_MODEL = re.compile(
    r"model.{0,200}(not.found|not exist)|(unknown|invalid|valid) model|DeploymentNotFound"
    r'|"message": "model: ',  # all that Anthropic says
    re.I,
)
_MODERATED = re.compile(r"moderation|flagged|guardrail|content.(policy|filter)", re.I)
# Ollama says the last once it has dropped every message of the user's.
_TOO_LONG = re.compile(r"context.(length|size|window)|prompt is too long|no user query found", re.I)
_FORCED = re.compile(r"tool.choice", re.I)
_OUTPUT_LIMIT = re.compile(r"max_tokens: \d+ > (\d{1,9})")
_SHARED_LIMIT = re.compile(r"exceed context limit: (\d{1,9}) \+ \d+ > (\d{1,9})")
_TOOLS = re.compile(r"tool|function.call|encrypted content", re.I)
_LACKING = re.compile(r"support|requires --|not enabled", re.I)
_MALFORMED = re.compile(r"(error parsing|failed to parse) tool.call|failed to call a function", re.I)
_RETRY_DELAY = re.compile(r'"retryDelay": "(\d{1,6}(?:\.\d+)?)s"')
# An error inside a reply comes under HTTP 200, and may name its kind in place of a status.
_STATUSES = {
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "api_error": 500,
    "server_error": 500,
    "overloaded_error": 529,
}
_ADVICE = {
    Code.WRONG_KEY: "Check the key",
    Code.UNKNOWN_MODEL: "Check the model's name",
    Code.OUT_OF_CREDIT: "Check the account's credit and quota, and any limit on the key itself",
    Code.MODEL_REFUSED: "Moderation or a guardrail stopped it. Choose another model, or change that rule",
    Code.PROMPT_CUT: "The conversation does not fit the model's context. Enlarge it, or choose another model",
    Code.MODEL_ERROR: "Mend that, or choose another model",
}


class ModelFailed(Paused):
    """`message` ends without saying what comes next, since a run resumes and a test is repeated."""

    def __init__(
        self, code: Code, message: str, words: str = "", wait: float | None = None, http_status: int = 0
    ) -> None:
        super().__init__(code, message)
        self.words = words
        self.http_status = http_status
        self.wait = wait  # None if trying again is of no use; 0 if the provider names no time


def error_in(body: Any) -> Any:
    """The error that a body reports, whatever the HTTP status."""
    outer = a_dict(body) or next(iter(dicts(body)), {})  # Gemini's OpenAI route wraps it in a list
    return outer.get("error") or next(iter(dicts(outer.get("choices"))), {}).get("error")


def rejection(endpoint: Endpoint, response: Response, body: Any) -> ModelFailed:
    """`body` is the reply as JSON, or as text where it is none."""
    error = error_in(body) or a_dict(body).get("detail") or body
    status = _own_status(a_dict(error)) if response.ok else response.status
    # Under HTTP 200 the rest of the body is the model's text, which says nothing about the error.
    words, whole = _words(error), as_text(error if response.ok else body)[:20_000]
    code = _code(status, whole)
    passing = (status in (408, 409, 429) or (status >= 500 and status != 501)) and code == Code.MODEL_ERROR
    passing = {"true": True, "false": False}.get(response.headers.get("x-should-retry", ""), passing)
    wait = _wait(response, whole)
    said = f"HTTP {status}" if not response.ok else f"error {status}" if status else "an error"
    said += f": {quoted(words.rstrip('.'), 500)}" if words else ""
    advice = _advice(endpoint, code, status, whole, wait)
    return ModelFailed(
        code, f"{endpoint.name} answered {said}. {advice}", said, wait if passing else None, status
    )


def _own_status(error: dict[str, Any]) -> int:
    for name in (as_text(error.get("code")), as_text(error.get("type"))):
        if status := int(name) if re.fullmatch(r"[45][0-9][0-9]", name) else _STATUSES.get(name):
            return status
    return 0


def _words(error: Any) -> str:
    words = a_text(a_dict(error).get("message")) or as_text(error).strip()
    if title := re.match(r"<.{0,2000}?<title>([^<]*)", words, re.I | re.DOTALL):
        return title[1].strip()
    # OpenRouter's message may be only "Provider returned error".
    about = a_dict(a_dict(error).get("metadata"))
    raw = json_or_none(a_text(about.get("raw"))) or about.get("raw")
    inner = a_text(a_dict(error_in(raw) or raw).get("message")) or raw
    details = [inner, about.get("reasons"), either(about, "error_type", "provider_code")]
    more = "; ".join(as_text(detail) for detail in details if detail)
    return f"{words} ({more})" if more else "" if words in ("{}", "[]", "null") else words


def _code(status: int, whole: str) -> Code:
    if status == 402 or _SPENT.search(whole):
        return Code.OUT_OF_CREDIT
    if status == 403 and _MODERATED.search(whole):
        return Code.MODEL_REFUSED
    if status in (401, 403) or _BAD_KEY.search(whole):
        return Code.WRONG_KEY
    if status in (400, 404) and _NO_MODEL.search(whole):
        return Code.UNKNOWN_MODEL
    return Code.PROMPT_CUT if status != 429 and _TOO_LONG.search(whole) else Code.MODEL_ERROR


def _advice(endpoint: Endpoint, code: Code, status: int, whole: str, wait: float) -> str:
    if endpoint.kind == "anthropic" and status == 400 and code == Code.MODEL_ERROR and "workspace" in whole:
        return "Give the id of the key's workspace (wrkspc_…) as Workspace, `workspace` or --workspace"
    if code == Code.UNKNOWN_MODEL and endpoint.preset == "ollama":
        return f"{_ADVICE[code]}, or fetch it with `ollama pull`"
    if code == Code.WRONG_KEY and not endpoint.key:
        return "Give it a key"
    if code == Code.WRONG_KEY and status == 403:
        return "Check the key's permissions, and whether the account may use this model"
    if code == Code.PROMPT_CUT and (endpoint.preset == "ollama" or "no user query" in whole):
        return "The conversation does not fit the model's context. Raise OLLAMA_CONTEXT_LENGTH"
    if code != Code.MODEL_ERROR:
        return _ADVICE[code]
    if status == 429:
        how_long = f"{math.ceil(wait):,} s" if wait >= 1 else "a minute"
        return f"That is a rate limit: it has had too many requests. Wait {how_long}, or check its quota"
    if status in (404, 405):
        return f"Check that {endpoint.base} is the API's address"
    return "The server failed or is busy. Wait, or look at its log" if status >= 500 else _ADVICE[code]


def refuses_tools(failure: ModelFailed) -> bool:
    return bool(_TOOLS.search(failure.words) and _LACKING.search(failure.words))


def refuses_forcing(failure: ModelFailed) -> bool:
    return failure.wait is None and bool(_FORCED.search(failure.words))


def allowed_output(failure: ModelFailed) -> int | None:
    """The `max_tokens` that Anthropic would take, where it has refused ours."""
    if shared := _SHARED_LIMIT.search(failure.words):
        return max(0, int(shared[2]) - int(shared[1])) or None
    return int(own[1]) if (own := _OUTPUT_LIMIT.search(failure.words)) else None


def is_slip(failure: ModelFailed) -> bool:
    """Whether the server failed on a call that its model wrote."""
    return bool(_MALFORMED.search(failure.words))


def _wait(response: Response, whole: str) -> float:
    for name, unit in ("retry-after-ms", 0.001), ("retry-after", 1):
        if number := re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", response.headers.get(name, "")):
            return float(number[0]) * unit
    if until := _moment(response.headers.get("retry-after")):
        # By the server's clock where it tells it, as ours may differ.
        return max(0, math.ceil(until - (_moment(response.headers.get("date")) or time.time())))
    delay = _RETRY_DELAY.search(whole)
    return float(delay[1]) if delay else 0


def _moment(date: str | None) -> float | None:
    if not date:
        return None
    from email.utils import mktime_tz, parsedate_tz  # slow to import, and seldom needed

    try:
        parts = parsedate_tz(date)
        return mktime_tz(parts) if parts else None
    except (ValueError, OverflowError):
        return None
