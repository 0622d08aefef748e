"""Asks a service, and turns each way of failing into a reason that the report can give."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode, urlsplit

import hermit

WAITS = (1, 2)  # seconds before each further try


class Unchecked(Exception):
    """Why a source, or the rest of it, was not read."""

    def __init__(self, why: str, status: int | None = None) -> None:
        super().__init__(why)
        self.status = status


def get(url: str) -> str:
    reply = hermit.http_get(url)
    for wait in WAITS:
        if not re.match(r"ERROR: HTTP (429|50[234])", reply) or "Insufficient budget" in reply:
            break
        time.sleep(wait)
        reply = hermit.http_get(url)
    if not reply.startswith("ERROR:"):
        return reply
    host = urlsplit(url).netloc
    status = int(found[1]) if (found := re.match(r"ERROR: HTTP (\d+)", reply)) else None
    if status == 401:
        why = f"{host} needs a valid key. Give one as its secret."
    elif "Insufficient budget" in reply:
        why = f"Today's allowance at {host} is spent. Give a key as its secret, or try tomorrow."
    elif status == 429:
        why = f"{host} is limiting requests. Try again in five minutes."
    elif status:
        why = f"{host} answered HTTP {status}. Try again later."
    elif re.match(r"ERROR: no reply .*CORS", reply):
        why = f"This page could not reach {host}. Use a terminal, or: wearer serve --relay {host}"
    else:
        why = f"{host} could not be read: {' '.join(reply[6:200].split()).rstrip('.')}."
    raise Unchecked(why, status)


def get_json(url: str, **query: object) -> Any:
    return json.loads(get(f"{url}?{urlencode(query)}" if query else url))


@contextmanager
def understood() -> Iterator[None]:
    """A reply in a shape that we do not know must not pass for an empty one."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, SyntaxError, RecursionError):
        raise Unchecked("The service's reply could not be understood.") from None
