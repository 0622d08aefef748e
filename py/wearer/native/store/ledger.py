"""The ledger of payments, in the terminal's SQLite file. It outlasts the runs that it names."""

import json
from contextlib import closing
from pathlib import Path

from wearer.core.shapes.needs import Failure
from wearer.core.shapes.payments import LedgerNeed, LedgerState
from wearer.errors import Refused
from wearer.native.store.database import Database


def exchange(home: Path, need: LedgerNeed) -> LedgerState | Failure:
    account, run, write = ascii(need["account"]), need["run"], need.get("write")
    try:
        with closing(Database(home / "runs.sqlite")) as database, database.transaction(bool(write)) as db:
            row = db.execute("SELECT version, spent FROM accounts WHERE id = ?", (account,)).fetchone()
            version, spent = row or (0, "{}")
            written = write is not None and write["version"] == version
            if write and written:
                version, spent = version + 1, json.dumps(write["spent"])
                db.execute("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?)", (account, version, spent))
                db.execute(
                    """INSERT INTO intents VALUES (NULL, ?, ?, ?)
                    ON CONFLICT (run, id) DO UPDATE SET intent = excluded.intent""",
                    (run, write["intent"]["id"], json.dumps(write["intent"])),
                )
            rows = db.execute("SELECT intent FROM intents WHERE run = ? ORDER BY n", (run,))
            intents = [json.loads(intent) for (intent,) in rows]
            return {"version": version, "spent": json.loads(spent), "intents": intents, "written": written}
    except Refused as error:
        return {"failure": error.message}
