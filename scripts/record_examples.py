"""Records each Go example again, through the product, with the replies in its present recording.

Those replies are model-written. Any that are missing are asked for on the terminal.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import wearer
from scripts.build_hermits import HERMITS
from scripts.python_examples import WRITER
from wearer.api.options import Grants
from wearer.core.ports import Request, Response
from wearer.core.runs.journal import Journal
from wearer.core.shapes.records import Proof
from wearer.native.net.transport import HttpxTransport

OPENALEX = "https://api.openalex.org"
MOCK = "a local mock of OpenAlex"


class ToMock(HttpxTransport):
    """The hermit asks its usual host, so that its task and card are those of a reader's own run."""

    def __init__(self, url: str) -> None:
        self._url = url

    def send(self, request: Request) -> Response:
        assert request.url.startswith(f"{OPENALEX}/"), request.url
        response = super().send(replace(request, url=self._url + request.url.removeprefix(OPENALEX)))
        return replace(response, url=request.url)


def credited_to_mock(proof: Proof) -> Proof:
    """The wearer names the host that it asked, which is not what answered."""
    assert proof["end"]
    journal = Journal.starting(proof["start"])
    for step in proof["steps"]:
        journal.append({**step, "by": MOCK} if step["import"] == "http_get" else step)
    journal.close({key: value for key, value in proof["end"].items() if key != "hash"})
    return journal.proof()


def record(folder: Path, mock_url: str) -> None:
    card = json.loads((folder / "card.json").read_bytes())
    path = folder / card["recording"]
    steps = json.loads(path.read_bytes())["steps"] if path.exists() else []
    replies = iter([step["reply"] for step in steps if step["import"] == "infer"])

    def brain(prompt: str) -> str:
        return next(replies, None) or input(f"{prompt}\n> ").replace("\\n", "\n")

    vars(brain)["label"] = WRITER
    args, grants = [card["example_task"]], Grants()
    if "example_dataset" in card:
        grants["query"] = folder / card["example_dataset"]
    if "allowed_domains" in card:
        grants["http_get"] = card["allowed_domains"]
    with patch("wearer.native.caller.HttpxTransport", lambda: ToMock(mock_url)):
        result = wearer.wear(
            card, args=args, shell=folder / card["url"], brain=brain, grants=grants, keep=False
        )
    if result.error:
        sys.exit(f"{folder.name}: {result.error.message}")
    assert result.proof
    path.write_text(
        json.dumps(credited_to_mock(result.proof), indent=1) + "\n", encoding="utf-8", newline="\n"
    )


def main() -> None:
    sys.path.insert(0, str(HERMITS.parent / "tests"))
    from support.openalex import MockOpenAlex

    with MockOpenAlex() as openalex:
        for card in sorted(HERMITS.glob("*/card.json")):
            record(card.parent, openalex.url)


if __name__ == "__main__":
    main()
