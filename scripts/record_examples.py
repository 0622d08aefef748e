"""Records each Go example again, through the product, with the replies in its present recording.

Those replies are model-written. Any that are missing are asked for on the terminal.
"""

import json
import sys
from pathlib import Path

import wearer
from scripts.build_hermits import HERMITS
from scripts.python_examples import WRITER
from wearer.api.options import Grants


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
        card["allowed_domains"] = grants["http_get"] = [mock_url]
        args.append(mock_url)
    result = wearer.wear(card, args=args, shell=folder / card["url"], brain=brain, grants=grants, keep=False)
    if result.error:
        sys.exit(f"{folder.name}: {result.error.message}")
    path.write_text(json.dumps(result.proof, indent=1) + "\n", encoding="utf-8", newline="\n")


def main() -> None:
    sys.path.insert(0, str(HERMITS.parent / "tests"))
    from support.openalex import MockOpenAlex

    with MockOpenAlex() as openalex:
        for card in sorted(HERMITS.glob("*/card.json")):
            record(card.parent, openalex.url)


if __name__ == "__main__":
    main()
