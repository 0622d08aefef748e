"""The three ways out of the seal."""

from __future__ import annotations

from hermit._values import from_json, utf8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

BUFFER_BYTES = 262_144  # the most that one request can hold


class Error(Exception):
    """A request could not be sent, or the model gave no answer."""


def infer(text: str) -> str:
    """The model's reply. It remembers nothing of earlier calls."""
    return _ask("infer", text)


def http_get(url: str) -> str:
    """The body as text, or "ERROR: …" if there is none to give."""
    return _ask("http_get", url)


def query(sql: str) -> Json:
    """{"cols": […], "rows": […]} with every row of one read-only SELECT, or {"error": "…"}."""
    whole = page = _page(sql)
    while page.pop("truncated", False) or _looks_capped(len(page.get("rows", ()))):
        if not page["rows"]:
            return _incomplete("one row is too large for a reply. Select less of it, or raise buffer_bytes")
        inner = sql.strip().rstrip("; \t\n\v\f\r")
        page = _page(f"SELECT * FROM (\n{inner}\n) LIMIT -1 OFFSET {len(whole['rows'])}")
        if "error" in page:
            return _incomplete(f"asking for the rest, as a subquery, failed: {page['error']}")
        if page["rows"] and _is_random(sql):
            return _incomplete("random() gives other rows each time. Add a LIMIT, or shuffle in Python")
        whole["rows"] += page["rows"]
        if "warnings" in page:
            whole["warnings"] = list(dict.fromkeys(whole.get("warnings", []) + page["warnings"]))
    return whole


def _ask(capability: str, text: str) -> str:
    """The only way out of the seal."""
    if not isinstance(text, str):
        raise TypeError(f"hermit.{capability} takes a str, not {type(text).__name__}.")
    try:
        import _hermit
    except ImportError:
        raise Error(
            "Nobody is wearing this hermit. Start it with `wearer run agent.py`, "
            "or test it inside `with hermit.testing.scripted(…)`."
        ) from None
    request = utf8(text)
    if len(request) > BUFFER_BYTES:
        raise Error(f"{capability} takes {BUFFER_BYTES:,} bytes at most, not {len(request):,}. Send less.")
    return str(getattr(_hermit, capability)(request), "utf-8", "replace")


def _page(sql: str) -> Json:
    """As many rows as the wearer gives in one reply."""
    reply = from_json(_ask("query", sql))
    if isinstance(reply, dict) and ("rows" in reply or "error" in reply):
        return reply
    return {"error": "the reply was cut short, or is not JSON. Select fewer rows, or raise buffer_bytes"}


def _looks_capped(rows: int) -> bool:
    """The contract lets a wearer cap the rows without saying so, and a cap is a round number."""
    return rows > 0 and (rows % 50 == 0 or rows % 64 == 0)


def _incomplete(cause: str) -> Json:
    return {"error": f"not all rows could be read, as {cause}"}


def _is_random(sql: str) -> bool:
    code = "".join("".join(sql.lower().split("'")[::2]).split())  # without its texts and spaces
    return "random(" in code or "randomblob(" in code
