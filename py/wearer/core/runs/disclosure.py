"""All that goes with a proof when it is handed to others, in words."""

from collections import Counter

from wearer.core.runs.handover import handed_back
from wearer.core.shapes.records import Outline
from wearer.core.text import counted, listed
from wearer.errors import quoted


def disclosed(proof: Outline) -> list[str]:
    start, steps, stderr = proof["start"], proof["steps"], proof["stderr"]
    calls = Counter(step["import"] for step in steps)
    cited = Counter(each["kind"] == "note" for each in start.get("given", []))
    handed = handed_back(stderr)
    saved, attached = ([each["name"] for each in files] for files in (handed["files"], start["datasets"]))
    length = counted(sum(map(len, start["args"])), "character")
    holds = {
        f"the whole task, with the full text of any document that it was given ({length})": True,
        "the answer and its warnings, every prompt and reply, the hermit's messages, and when it ran": True,
        f"your {counted(calls['ask'], 'answer')} to the hermit's questions": calls["ask"],
        f"{counted(len(saved), 'file')} that it saved, in full: {_names(saved)}": saved,
        "its data and progress, and every version of any file that it saved": handed["stderr"] != stderr,
        f"the text of {counted(cited[True], 'note')}": cited[True],
        "the tasks and answers of the earlier runs that it follows up, with their documents": cited[False],
        f"{counted(calls['infer'], 'exchange')} with the model, and its name and address": calls["infer"],
        f"the address and text of {counted(calls['http_get'], 'fetched page')}, even from behind a login": (
            calls["http_get"]
        ),
        f"the name of {_names(attached)}, each query, and every row that the hermit read": attached,
        f"that you gave a secret for {_names(start['secret_hosts'])}": start["secret_hosts"],
        "what you paid, with receipts that can identify your wallet": any(
            step["notes"].get("payment") for step in steps
        ),
        f"all of the same for {counted(proof['earlier'], 'earlier run')}": proof["earlier"],
    }
    return [words for words, is_held in holds.items() if is_held]


def _names(names: list[str]) -> str:
    return listed([quoted(name, 60) for name in names])
