"""Lists whatever looks like a result and was taken up by no check."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from figures import Check
from paper import Paper, one_line
from sightings import sightings


def leftovers(paper: Paper, checks: list[Check]) -> Iterator[Check]:
    """Checks are matched to results by their number in each passage."""
    taken = defaultdict[str, Counter[str]](Counter)
    for check in checks:
        made = taken[one_line(check.sentence)]
        made[check.kind] += 1
        made["p"] += check.kind in ("test", "comparison", "statistic") or (
            check.kind in ("interval", "coefficient") and bool(re.search(r"\bp\b", check.detail))
        )
    for passage, seen in sightings(paper).items():
        made = taken[one_line(passage)]
        errors = max(seen["error"] - made["interval"], 0)
        stars = seen["star"] - max(seen["p"], made["p"], made["interval"], made["coefficient"])
        for kind, left, reason in (
            ("test", seen["p"] - made["p"], "No figures that were read with this p give it."),
            ("interval", seen["interval"] - made["interval"], "No estimate could be paired with it."),
            ("percentage", seen["share"] - made["percentage"], "Its count or denominator could not be read."),
            (
                "coefficient",
                errors - made["coefficient"] - made["stars"],
                "No statistic, p or stars could be set against its standard error.",
            ),
            ("stars", stars - max(errors, made["stars"]), "No standard error was read with its stars."),
        ):
            yield from [Check(kind, passage, None, reason)] * left
