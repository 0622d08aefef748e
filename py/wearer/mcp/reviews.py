"""`draft_review`: an agent's opinion of a run, left for the person to read and sign."""

import json

from wearer.core.ports import Json
from wearer.core.reviews import read_opinion
from wearer.errors import Code, Refused
from wearer.native.command_lines import command_line
from wearer.native.places import home
from wearer.native.store.mcp_runs import McpRuns

_UNSIGNED = (
    "This is only a draft. Give the person `command`, to run in their own terminal with the path of their "
    "SSH key in place of KEY. It shows them the text, and asks before it signs."
)


def draft(run: str, score: int, text: str) -> Json:
    opinion = read_opinion(int(score), text)
    with McpRuns() as store:
        store.own(run)  # so it is an id of ours, and no path
    path = home() / "drafts" / f"review-{run}.json"
    try:
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(opinion._asdict(), ensure_ascii=False, indent=1), encoding="utf-8")
    except OSError as error:
        raise Refused(
            Code.BAD_FILE, f"The draft cannot be saved: {error.strerror}. Tell the person."
        ) from None
    words = ["wearer", "review", run, "--draft", str(path), "--key", "KEY", "--out", path.name]
    return {"notes": [_UNSIGNED], "command": command_line(words)}
