"""The evaluations and reviews in a hermit's folder, verified and named for publishing."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from wearer.core.cards.card import Card
from wearer.core.track_record.files import KINDS, read_entry, require_of
from wearer.core.track_record.listing import counted
from wearer.errors import Code, Refused
from wearer.native.track_record import content_of, require_replays
from wearer.site.attachments import File

# Not named by content, so that a mounted card goes on finding it. No sample can lie in that folder.
LISTING = "record/index.json"


def accepted(card: Card, folder: Path, shells: Mapping[str, bytes]) -> list[File]:
    """The files that count, and their listing. Nothing, if there are none. `shells` are by hash."""
    rows, contents = [], {}
    for kind in KINDS:
        for path in sorted(folder.glob(f"{kind}/[!.]*.json")):
            try:
                # The folder may be a stranger's, and must not get other files published.
                if not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
                    raise Refused(Code.BAD_FILE, "It is not a file in the hermit's own folder. Copy it in.")
                content = content_of(path)
                reading = read_entry(kind, content)
                require_of(card, reading, shells)
                require_replays(reading.runs, shells[reading.listed["shell"]])
            except Refused as error:
                raise Refused(error.code, f"{path}: {error.message}") from None
            name = f"{kind}/{hashlib.sha256(content).hexdigest()[:24]}.json"
            contents[name] = content
            rows.append({"file": name, **reading.listed})
    rows = counted(rows)
    files = [File(f"record/{row['file']}", contents[row["file"]]) for row in rows]
    return [*files, File(LISTING, json.dumps({"entries": rows}).encode())] if rows else []
