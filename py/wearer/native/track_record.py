"""Reading and verifying a hermit's results and reviews on this computer."""

import json
from collections.abc import Iterable
from pathlib import Path

from wearer.core.shapes.track_records import CitedRun
from wearer.core.track_record.listing import MAX_FILE
from wearer.errors import Refused

_NEEDS = {
    "time": "It takes more than the default time budget. Cite a shorter run.",
    "memory": "It had more than the default memory budget. Cite a run that had no more.",
}


def content_of(path: Path) -> bytes:
    """Enough of it to tell whether it is too large."""
    with path.open("rb") as file:
        return file.read(MAX_FILE + 1)


def require_replays(runs: Iterable[CitedRun], shell: bytes) -> None:
    """Under the default budget, which is what a visitor's browser allows."""
    from wearer.native.resolve.names import Name
    from wearer.native.store.history import Store
    from wearer.native.store.records import Record
    from wearer.native.verification import verify

    with Store() as store:
        for run in runs:
            verdict = verify(Record(json.loads(run["proof"])), Name(shell=shell), store)
            if not verdict["ok"]:
                why = _NEEDS.get(verdict.get("unchecked", ""), verdict["reason"])
                raise Refused(verdict["code"], f"{run['title']} does not replay. {why}")
