"""Fuzzes cite-check's reader of references, in its real shell. WEARER_FUZZ sets the number of references."""

import json
import os
import random

import wearer
from support.cite_check import CARD, FOLDER
from support.fuzzing import garbled
from support.openalex import MockOpenAlex

PER_RUN = 10
MARKS = ["", "{}. ", "[{}] ", "({}) ", "- ", "[Knu8{}] "]
REFERENCES = [
    "Watson, J. D., & Crick, F. H. C. (1953). Molecular structure of nucleic\nacids. Nature, 171, 737–738.",
    "A. J. Wakefield et al., “Ileal”, Lancet 351, 637 (1998) (doi:10.1016/S0140-6736(97)11096-0).",
    "Ioannidis JPA. Why most are false. 2005;2(8):e124. https://doi.org/10.1371/journal.\npmed.0020124",
    "van Ré, É. (n.d.). [A book](https://doi.org/10.1038/171737a0%28). Cambridge, MA: MIT Press.",
]


def test_a_damaged_list_gives_a_report_or_a_reason():
    runs, reports = int(os.environ.get("WEARER_FUZZ", 30)) // PER_RUN, 0
    with MockOpenAlex() as openalex:
        for seed in range(runs):
            pick = random.Random(seed)
            mark, gap = pick.choice(MARKS), pick.choice([" ", "\n", "\n\n", "\r\n"])
            listed = [mark.format(n + 1) + pick.choice(REFERENCES) for n in range(PER_RUN)]
            head = pick.choice(["", "A paper that says much.\n\n## 7. References\n\n"])
            task = head + gap.join(garbled(each, pick) for each in listed)
            reply = garbled(json.dumps([{"title": "Molecular structure", "year": 1953}]), pick)
            result = wearer.wear(
                shell=FOLDER / CARD["url"],
                args=[task.replace("\0", ""), openalex.url],
                grants={"http_get": [openalex.url]},
                brain=lambda prompt, reply=reply: reply,
                keep=False,
            )
            assert result.status == "done" or "cite-check: " in result.stderr, (seed, result.error)
            assert "goroutine" not in result.stderr, seed
            reports += result.status == "done"
    print(f"{runs * PER_RUN:,} references in {runs:,} lists, {reports:,} reports")
    assert reports
