"""Which stored runs an MCP server began. Its caller may touch no other."""

import json
from typing import NamedTuple

from wearer.core.ports import now_ms
from wearer.errors import Code, Refused, quoted
from wearer.native.store.history import Store

RECENT_SECONDS = 60 * 60  # after that, an equal call is a new wish, and wants fresh answers


class McpRun(NamedTuple):
    name: str  # what the caller called the hermit
    prompt: str  # the last that it was given, uncut


class McpRuns(Store):
    def add(self, run_id: str, name: str, call: str | None) -> None:
        """`call` stands for the tool call that began the run, until that has been answered."""
        with self._database.transaction(writing=True) as db:
            db.execute(
                """INSERT OR IGNORE INTO mcp_runs SELECT n, ?, ?, '""' FROM runs WHERE id = ?""",
                (json.dumps(name), call, run_id),
            )

    def answered(self, run_id: str, prompt: str) -> None:
        with self._database.transaction(writing=True) as db:
            db.execute(
                "UPDATE mcp_runs SET call = NULL, prompt = ? WHERE run = (SELECT n FROM runs WHERE id = ?)",
                (json.dumps(prompt), run_id),
            )

    def unanswered(self, call: str) -> list[str]:
        """The recent ones, newest first."""
        with self._database.transaction() as db:
            found = "SELECT id FROM runs JOIN mcp_runs ON run = n WHERE call = ? AND updated_ms > ?"
            rows = db.execute(f"{found} ORDER BY n DESC", (call, now_ms() - RECENT_SECONDS * 1000))
            return [run_id for (run_id,) in rows]

    def own(self, run_id: str) -> McpRun:
        """The person's runs are refused in the same words as those that do not exist."""
        with self._database.transaction() as db:
            found = "SELECT name, prompt FROM runs JOIN mcp_runs ON run = n WHERE id = ?"
            if row := db.execute(found, (ascii(run_id)[1:-1],)).fetchone():
                return McpRun._make(map(json.loads, row))
        raise Refused(
            Code.NO_RUN, f"No run {quoted(run_id)} was begun through MCP. Use the `run` of an earlier result."
        )
