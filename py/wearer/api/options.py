"""Python's own forms of `wear`'s options, turned into those that every host reads alike."""

import os
import threading
from collections.abc import Sequence
from typing import Any, TypedDict

from wearer.core.ports import Json
from wearer.core.runs.request import Request, read_request
from wearer.core.runs.settings import Attached
from wearer.errors import WrongCall
from wearer.native.data_files import attached
from wearer.native.resolve.names import File


class Grants(TypedDict, total=False):
    http_get: Sequence[str]
    query: Sequence[File] | File


def request_from(**options: Any) -> Request:
    """A tuple stands for a list, a function for a brain that is asked, and paths for files."""
    plain = {name: listed(value) for name, value in options.items()}
    if callable(brain := options.get("brain")):
        plain["brain"] = {"kind": "asked", "name": getattr(brain, "label", "")}
    grants = _grants(options.get("grants"))
    data = data_files(grants["query"]) if "query" in grants else None
    return read_request(plain | {"grants": grants}, data)


def data_files(given: object) -> list[Attached]:
    files: Any = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(file, str | os.PathLike) for file in files):
        raise WrongCall("`grants['query']` must be a list of paths.")
    return attached(files)


def listed(value: object) -> Any:
    return list(value) if isinstance(value, tuple) else value


def checked_signal(signal: threading.Event | None) -> threading.Event | None:
    if signal is not None and not hasattr(signal, "is_set"):
        raise WrongCall("`signal` must be a threading.Event.")
    return signal


def _grants(given: object) -> Json:
    if not isinstance(given, dict | None) or (given or {}).keys() - Grants.__annotations__.keys():
        raise WrongCall("`grants` must be a dict with `http_get`, `query` or both.")
    return {name: listed(value) for name, value in (given or {}).items() if value is not None}
