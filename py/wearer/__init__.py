"""Verify a hermit, grant what it declares, and answer its `infer` with your own model."""

import importlib
from typing import TYPE_CHECKING

# ruff: noqa: F405
__all__ = [
    "BatchResult",
    "Error",
    "Mount",
    "Question",
    "Result",
    "RunSummary",
    "Untrusted",
    "Verdict",
    "WearerError",
    "attach",
    "batch",
    "delete_note",
    "delete_run",
    "export_run",
    "find",
    "history",
    "inspect",
    "keep_note",
    "list_notes",
    "mount",
    "mounted",
    "notes_text",
    "open_run",
    "pack",
    "read_document",
    "recheck",
    "search_notes",
    "tools",
    "unmount",
    "verify",
    "wear",
    "wear_async",
]

if TYPE_CHECKING:
    from wearer.api import *  # noqa: F403
else:
    # Loaded at first use: a browser has no wasmtime, and most commands need none.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'wearer' has no attribute {name!r}")
        return getattr(importlib.import_module("wearer.api"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
