"""A Python hermit with two documents, a choice, a question, progress, a file and a typed result."""

import json
from functools import cache

import wearer
from support.hermits import ROOT

SCRIPT = ROOT / "tests/fixtures/cv_check.py"
QUESTION = "How many years have you led a team?"
VERDICT = {"fit": 7, "gaps": ["No Rust", "No budget held"]}
REPLY = json.dumps(VERDICT)  # what the model must say, once
PRINTED = "**Fit:** 7\n\n**Gaps:**\n\n- No Rust\n- No budget held\n"
FILES = {"gaps.txt": b"No Rust\nNo budget held"}


@cache
def packed():
    """It has `card` and `shell`."""
    return wearer.pack(SCRIPT)


def publish(publisher):
    """Gives its card, whose id is `cv-check`."""
    fields = {key: value for key, value in packed().card.items() if key != "url"}
    return publisher.publish(packed().shell, **fields)
