"""The Python API. `wearer.__all__` lists the names, and docs/python.md describes them."""

# ruff: noqa: F401
# mypy: implicit-reexport

from wearer.api.agent_tools import tools
from wearer.api.async_runs import wear_async
from wearer.api.batches import BatchResult, batch
from wearer.api.history import delete_run, export_run, history, open_run
from wearer.api.lookup import find, inspect
from wearer.api.notes import delete_note, keep_note, list_notes, notes_text, search_notes
from wearer.api.results import Error, Question, Result, RunSummary, Verdict
from wearer.api.roster import mount, mounted, recheck, unmount
from wearer.api.runs import attach, verify, wear
from wearer.api.scripts import pack
from wearer.errors import WearerError
from wearer.native.documents import read_document
from wearer.native.resolve.names import Untrusted
from wearer.native.store.mount import Mount
